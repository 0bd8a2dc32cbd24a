foreach(list cheney_sources marksweep_sources adapter_sources)
  list(TRANSFORM ${list} PREPEND ../)
endforeach()

# The collectors proper, as a program would use them.
add_library(standalone STATIC ${cheney_sources} ${marksweep_sources})
target_compile_definitions(standalone PRIVATE GH_NO_GHOST)
target_link_libraries(standalone PRIVATE ghostheap::plugin)

ghostheap_add_tests(collector-tests
  SOURCES runtime.c standalone_test.c symbols_test.c LIBRARIES standalone)
target_compile_definitions(collector-tests PRIVATE NM="${CMAKE_NM}"
  STANDALONE="$<TARGET_FILE:standalone>" PLUGIN="$<TARGET_FILE:collector-cheney>")
add_dependencies(collector-tests collector-cheney)

# For ci/coverage: plugins in which the collectors proper count their branches, and have no faults.
add_library(counted OBJECT EXCLUDE_FROM_ALL ${cheney_sources} ${marksweep_sources})
target_compile_definitions(counted PRIVATE GH_NO_GHOST)
target_compile_options(counted PRIVATE --coverage -O0 -fPIC)
target_link_options(counted INTERFACE --coverage)
target_link_libraries(counted PUBLIC ghostheap::plugin)

foreach(name cheney marksweep)
  add_library(coverage-${name} MODULE EXCLUDE_FROM_ALL ../${name}/plugin.c ${adapter_sources})
  target_link_libraries(coverage-${name} PRIVATE counted)
  set_target_properties(coverage-${name} PROPERTIES PREFIX "")
endforeach()
