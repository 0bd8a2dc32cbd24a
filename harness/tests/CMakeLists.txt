# For tests that run the program.
add_library(ghostheap_program_testing STATIC program.c)
target_include_directories(ghostheap_program_testing PUBLIC .)
target_link_libraries(ghostheap_program_testing PUBLIC ghostheap_testing PkgConfig::HARNESS_NEEDS)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
ghostheap_add_tests(harness-tests SOURCES ${tests}
  LIBRARIES ghostheap_harness ghostheap_program_testing)
