# ghostheap_observe_stores(TARGET) builds a plugin so that the checker is told where it stores, and
# so need not compare all of its memory after each operation. ASan uses the same hooks, so a
# sanitized build goes without.
function(ghostheap_observe_stores target)
  if(GHOSTHEAP_SANITIZE OR CMAKE_C_FLAGS MATCHES "-fsanitize=[a-z,]*address")
    return()
  endif()
  # Link-time optimisation would drop the hooks.
  set(flags -fsanitize=kernel-address -fno-lto -fno-builtin -U_FORTIFY_SOURCE)
  foreach(parameter instrumentation-with-call-threshold instrument-reads stack globals)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
      list(APPEND flags --param=asan-${parameter}=0)
    else()
      list(APPEND flags "SHELL:-mllvm -asan-${parameter}=0")
    endif()
  endforeach()
  target_compile_options(${target} PRIVATE ${flags})
  target_link_libraries(${target} PRIVATE ghostheap_store_hooks)
  target_link_options(${target} PRIVATE LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
endfunction()

add_library(ghostheap_store_hooks STATIC ${CMAKE_CURRENT_LIST_DIR}/store_hooks.c)
target_link_libraries(ghostheap_store_hooks PUBLIC ghostheap::plugin)
target_compile_options(ghostheap_store_hooks PRIVATE -fPIC -fno-lto)
