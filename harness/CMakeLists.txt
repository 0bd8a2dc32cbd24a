pkg_check_modules(HARNESS_NEEDS REQUIRED IMPORTED_TARGET jansson popt libxxhash)
list(JOIN GHOSTHEAP_SPEC_FLAGS " " spec_flags)

file(GLOB sources CONFIGURE_DEPENDS commands/*.c report/*.c run/*.c search/*.c system/*.c trace/*.c)
add_library(ghostheap_harness OBJECT ${sources})
target_link_libraries(ghostheap_harness PUBLIC
  ghostheap::model PkgConfig::HARNESS_NEEDS ${CMAKE_DL_LIBS})
target_compile_definitions(ghostheap_harness PUBLIC
  GHOSTHEAP_VERSION="${PROJECT_VERSION}"
  GHOSTHEAP_LIBRARY="${GHOSTHEAP_LIBRARY}"
  GHOSTHEAP_SPEC_FLAGS="${spec_flags}")

add_executable(ghostheap main.c)
add_executable(ghostheap::ghostheap ALIAS ghostheap)
target_link_libraries(ghostheap PRIVATE ghostheap_harness)
set_target_properties(ghostheap PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Plugins must find the program's fixed clock before the C library's.
target_link_options(ghostheap PRIVATE LINKER:--export-dynamic-symbol=time)

if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  add_subdirectory(tests)
endif()
