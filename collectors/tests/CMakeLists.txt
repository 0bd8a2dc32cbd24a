# The parts that only a plugin needs, and the rest.
set(for_plugins "/(adapter|cells|exports|faults|kinds|tricolor|variables|plugin[^/]*)\\.c$")
function(split_sources proper_list adapting_list)
  set(${proper_list} ${ARGN})
  set(${adapting_list} ${ARGN})
  list(FILTER ${proper_list} EXCLUDE REGEX ${for_plugins})
  list(FILTER ${adapting_list} INCLUDE REGEX ${for_plugins})
  return(PROPAGATE ${proper_list} ${adapting_list})
endfunction()
split_sources(proper_parts adapting_parts ${parts})

# The collectors proper, as a program would use them.
add_library(standalone STATIC ${proper_parts})
target_compile_definitions(standalone PRIVATE GH_NO_GHOST)
target_link_libraries(standalone PRIVATE ghostheap::plugin)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
ghostheap_add_tests(collector-tests
  SOURCES runtime.c ${tests} LIBRARIES standalone)
target_compile_definitions(collector-tests PRIVATE NM="${CMAKE_NM}"
  STANDALONE="$<TARGET_FILE:standalone>" PLUGIN="$<TARGET_FILE:collector-cheney>")
add_dependencies(collector-tests collector-cheney)

# For ci/coverage: plugins in which the collectors proper count their branches, and have no faults.
add_library(counted STATIC EXCLUDE_FROM_ALL ${proper_parts})
target_compile_definitions(counted PRIVATE GH_NO_GHOST)
target_compile_options(counted PRIVATE --coverage -O0 -fPIC)
target_link_options(counted INTERFACE --coverage)
target_link_libraries(counted PUBLIC ghostheap::plugin)

add_library(adapting_parts STATIC EXCLUDE_FROM_ALL ${adapting_parts})
target_compile_options(adapting_parts PRIVATE -fPIC)
target_link_libraries(adapting_parts PUBLIC counted)

add_custom_target(coverage-plugins)
get_property(names GLOBAL PROPERTY GHOSTHEAP_STANDALONE)
foreach(name ${names})
  file(GLOB sources ${PROJECT_SOURCE_DIR}/collectors/${name}/*.c)
  split_sources(proper adapting ${sources})
  target_sources(standalone PRIVATE ${proper})
  target_sources(counted PRIVATE ${proper})
  add_library(coverage-${name} MODULE EXCLUDE_FROM_ALL ${adapting})
  target_link_libraries(coverage-${name} PRIVATE adapting_parts)
  set_target_properties(coverage-${name} PROPERTIES PREFIX "")
  add_dependencies(coverage-plugins coverage-${name})
endforeach()
