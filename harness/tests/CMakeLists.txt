# For tests that run the program.
add_library(ghostheap_program_testing STATIC program.c)
target_include_directories(ghostheap_program_testing PUBLIC .)
target_link_libraries(ghostheap_program_testing PUBLIC ghostheap_testing PkgConfig::HARNESS_NEEDS)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
ghostheap_add_tests(harness-tests SOURCES ${tests} puppet.c sample.c sample_collector.c
  LIBRARIES ghostheap_harness ghostheap_program_testing)

# add_test_plugin(NAME SOURCE [definition...])
function(add_test_plugin name source)
  add_library(test-plugin-${name} MODULE ${source})
  target_link_libraries(test-plugin-${name} PRIVATE ghostheap::plugin)
  target_compile_definitions(test-plugin-${name} PRIVATE ${ARGN})
  set_target_properties(test-plugin-${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
endfunction()

add_test_plugin(toy plugins/toy.c)
add_test_plugin(toy-on-malloc plugins/toy.c ON_MALLOC)
add_test_plugin(toy-with-one-heap plugins/toy.c MORE_TRAITS=GH_ONE_HEAP)
add_test_plugin(slider plugins/slider.c)
add_test_plugin(no-table plugins/malformed.c NO_TABLE)
add_test_plugin(wrong-version plugins/malformed.c WRONG_VERSION)
add_test_plugin(no-callbacks plugins/malformed.c)
add_test_plugin(crashing-constructor plugins/malformed.c CRASHING_CONSTRUCTOR)
add_test_plugin(boaster plugins/boaster.c)
target_link_libraries(test-plugin-boaster PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(harness-tests PRIVATE PLUGIN_DIR="${CMAKE_CURRENT_BINARY_DIR}")

add_test_plugin(heckler "plugins/heckler.c;../template/adapter.c;../template/toy.c"
  gh_plugin=victim)
add_test_plugin(idler "plugins/idler.c;${PROJECT_SOURCE_DIR}/collectors/mini-cheney/cheney.c"
  gh_plugin=victim)
target_link_libraries(test-plugin-idler PRIVATE plain_parts)

# A built-in collector with its table renamed, inside a plugin that damages its memory.
foreach(name mini-cheney mini-incremental cheney marksweep)
  get_target_property(sources collector-${name} SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/collectors/)
  add_test_plugin(vandal-${name} "plugins/vandal.c;${sources}" gh_plugin=victim)
  target_link_libraries(test-plugin-vandal-${name} PRIVATE observed_parts)
  ghostheap_observe_stores(test-plugin-vandal-${name})
endforeach()

# ci/fuzz-parsers builds these for AFL++. Here they are only held to the warnings and the linter.
add_library(parser-fuzz-targets OBJECT parsers/input.c parsers/spec.c parsers/trace.c)
target_link_libraries(parser-fuzz-targets PRIVATE ghostheap::plugin)

ghostheap_add_check(check-by-function COLLECTOR collector-mini-cheney OPS 5000
  SPEC ${PROJECT_SOURCE_DIR}/specs/mini-cheney.gcspec
  TRACES ${PROJECT_SOURCE_DIR}/corpus/mini-cheney
  ARGUMENTS --jobs 1)
ghostheap_add_check(check-by-function-fails COLLECTOR test-plugin-toy
  ARGUMENTS --fault loses-object)
set_property(TEST check-by-function-fails PROPERTY PASS_REGULAR_EXPRESSION "Violated: 1 finding")
set_property(TEST check-by-function check-by-function-traces
  PROPERTY ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

file(GLOB extras CONFIGURE_DEPENDS *.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()
