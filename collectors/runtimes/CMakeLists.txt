# add_runtime(NAME FOUND boolean LIBRARIES target... [DEFINITIONS word...] [CORPUS name] [OPS count])
# is called from a runtime's runtime.cmake. It builds the .c files beside that as the collector NAME,
# or says that it is left out. The tests replay corpus/CORPUS, and search for OPS operations.
function(add_runtime name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOUND;CORPUS;OPS" "LIBRARIES;DEFINITIONS")
  if(NOT arg_FOUND)
    message(STATUS "The runtime ${name} is not installed, so its collector is left out")
    return()
  endif()
  add_library(runtime-${name} INTERFACE)
  target_link_libraries(runtime-${name} INTERFACE ${arg_LIBRARIES})
  target_compile_definitions(runtime-${name} INTERFACE ${arg_DEFINITIONS})

  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
  add_plugin(collector-${name} ${name} collectors ${sources})
  target_link_libraries(collector-${name} PRIVATE runtime-${name})
  # Peeks are many short calls into the runtime's library.
  target_compile_options(collector-${name} PRIVATE -fno-plt)

  if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
    if(NOT arg_CORPUS)
      set(arg_CORPUS ${name})
    endif()
    if(NOT arg_OPS)
      set(arg_OPS 20000)
    endif()
    add_runtime_tests(${name} ${arg_CORPUS} ${arg_OPS})
  endif()
endfunction()

# NAME-tests has the tests that every runtime gets, and any in the runtime's own tests/.
function(add_runtime_tests name corpus ops)
  file(GLOB own CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/tests/*.c)
  ghostheap_add_tests(${name}-tests SOURCES tests/runtime_test.c ${own}
    LIBRARIES ghostheap_program_testing ${CMAKE_DL_LIBS})
  target_compile_definitions(${name}-tests PRIVATE
    RUNTIME="${name}" PLUGIN="$<TARGET_FILE:collector-${name}>" OPS=${ops}
    CORPUS="${PROJECT_SOURCE_DIR}/corpus/${corpus}" DEFECTS="${CMAKE_CURRENT_LIST_DIR}/defects"
    PROBES="${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_dependencies(${name}-tests collector-${name})

  file(GLOB defects CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/defects/*.c)
  foreach(source ${defects})
    cmake_path(GET source STEM defect)
    add_executable(${name}-${defect} ${source})
    target_link_libraries(${name}-${defect} PRIVATE probe runtime-${name})
    set_target_properties(${name}-${defect} PROPERTIES
      OUTPUT_NAME ${defect} RUNTIME_OUTPUT_DIRECTORY ${name})
    add_dependencies(${name}-tests ${name}-${defect})
  endforeach()
endfunction()

if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  # A probe makes a runtime leak or crash on purpose, which a sanitizer would take over.
  add_library(probe STATIC tests/probe.c)
  target_include_directories(probe PUBLIC tests)
  target_compile_options(probe PUBLIC -fno-sanitize=all)
  target_link_options(probe PUBLIC -fno-sanitize=all)
endif()

file(GLOB runtimes CONFIGURE_DEPENDS */runtime.cmake)
foreach(runtime ${runtimes})
  include(${runtime})
endforeach()
