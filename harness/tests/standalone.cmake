# A program that is linked with a sanitized plugin needs the same sanitizers.
target_compile_definitions(harness-tests PRIVATE
  "CC=\"'${CMAKE_C_COMPILER}'$<$<BOOL:${GHOSTHEAP_SANITIZE}>: -fsanitize=address$<COMMA>undefined>\"")

# Only so that the warnings and the lint see it.
add_library(standalone-host OBJECT ../standalone/host.c)
target_link_libraries(standalone-host PRIVATE ghostheap::plugin)
