# ghostheap_observe_stores(TARGET) builds a plugin so that the checker is told where it stores, and
# so need not compare all of its memory after each operation. ASan uses the same hooks, so a
# sanitized build goes without.
function(ghostheap_observe_stores target)
  if(GHOSTHEAP_SANITIZE OR "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize=[a-z,]*address")
    return()
  endif()
  # Link-time optimisation would drop the hooks.
  set(flags -fsanitize=kernel-address -fno-lto -fno-builtin -U_FORTIFY_SOURCE)
  foreach(parameter instrumentation-with-call-threshold instrument-reads stack globals)
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      list(APPEND flags --param=asan-${parameter}=0)
    else()
      list(APPEND flags "SHELL:-mllvm -asan-${parameter}=0")
    endif()
  endforeach()
  target_compile_options(${target} PRIVATE ${flags})
  target_link_libraries(${target} PRIVATE ghostheap::store_hooks)
  target_link_options(${target} PRIVATE LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
endfunction()
