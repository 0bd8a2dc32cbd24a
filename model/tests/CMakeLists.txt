# What every test program has.
add_library(ghostheap_testing STATIC testing.c)
target_include_directories(ghostheap_testing PUBLIC .)
target_link_libraries(ghostheap_testing PUBLIC ghostheap::model PkgConfig::CRITERION)
target_compile_definitions(ghostheap_testing PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}"
  SANITIZED=$<BOOL:${GHOSTHEAP_SANITIZE}>)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
ghostheap_add_tests(model-tests SOURCES ${tests} loading.c LIBRARIES ${CMAKE_DL_LIBS})
list(JOIN GHOSTHEAP_SPEC_FLAGS " " spec_flags)
target_compile_definitions(model-tests PRIVATE COMPILE_SPEC="${CMAKE_C_COMPILER} ${spec_flags}")
