pkg_check_modules(HARNESS_NEEDS REQUIRED IMPORTED_TARGET jansson popt libxxhash)
list(JOIN GHOSTHEAP_SPEC_FLAGS " " spec_flags)

file(GLOB sources CONFIGURE_DEPENDS commands/*.c doctor/*.c explore/*.c
  report/*.c run/*.c search/*.c specs/*.c system/*.c trace/*.c
  fuzz/afl.c fuzz/distil.c fuzz/inputs.c)
add_library(ghostheap_harness OBJECT ${sources})
target_link_libraries(ghostheap_harness PUBLIC
  ghostheap::plugin PkgConfig::HARNESS_NEEDS ${CMAKE_DL_LIBS})
# To optimise across the two, the program needs its own build of the model.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
  target_sources(ghostheap_harness PRIVATE $<TARGET_PROPERTY:ghostheap_model,SOURCES>)
else()
  target_link_libraries(ghostheap_harness PUBLIC ghostheap::model)
endif()
target_compile_definitions(ghostheap_harness PUBLIC
  GHOSTHEAP_VERSION="${PROJECT_VERSION}"
  GHOSTHEAP_LIBRARY="${GHOSTHEAP_LIBRARY}"
  GHOSTHEAP_SPEC_FLAGS="${spec_flags}")

# A part that needs more than its C files compiled says so in a part.cmake of its own.
file(GLOB extras CONFIGURE_DEPENDS */part.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()

function(ghostheap_add_program name folder source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ghostheap_harness)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  # Plugins must find the program's fixed clock before the C library's, and its coverage hook.
  target_link_options(${name} PRIVATE
    LINKER:--export-dynamic-symbol=time,--export-dynamic-symbol=__sanitizer_cov_trace_pc)
endfunction()

ghostheap_add_program(ghostheap bin main.c)
add_executable(ghostheap::ghostheap ALIAS ghostheap)

file(MAKE_DIRECTORY ${GHOSTHEAP_LIBRARY_DIR})
file(CREATE_LINK bin/ghostheap ${PROJECT_BINARY_DIR}/ghostheap SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${GHOSTHEAP_LIBRARY_DIR}/corpus SYMBOLIC)

if(GHOSTHEAP_AFL_DRIVER AND GHOSTHEAP_AFL_RUNTIME)
  ghostheap_add_program(ghostheap-fuzz-target libexec fuzz/target.c)
  target_link_libraries(ghostheap-fuzz-target PRIVATE
    ${GHOSTHEAP_AFL_DRIVER} ${GHOSTHEAP_AFL_RUNTIME})
  # afl-fuzz loads this, and cannot load a sanitizer.
  add_library(ghostheap-afl-mutator MODULE fuzz/mutator.c search/recipe.c)
  target_link_libraries(ghostheap-afl-mutator PRIVATE ghostheap::plugin)
  target_compile_options(ghostheap-afl-mutator PRIVATE -fno-sanitize=all)
  target_link_options(ghostheap-afl-mutator PRIVATE -fno-sanitize=all)
  set_target_properties(ghostheap-afl-mutator PROPERTIES
    PREFIX "" OUTPUT_NAME afl-mutator LIBRARY_OUTPUT_DIRECTORY ${GHOSTHEAP_LIBRARY_DIR})
  add_dependencies(ghostheap-fuzz-target ghostheap-afl-mutator)
  ghostheap_on_demand(ghostheap-fuzz-target ghostheap-afl-mutator)
elseif(GHOSTHEAP_EVERYTHING)
  message(STATUS "AFL++ is not installed, so `ghostheap fuzz` is left out")
endif()

if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  add_subdirectory(tests)
endif()
