target_sources(harness-tests PRIVATE sample_collector.c)

# ci/fuzz-parsers builds these for AFL++. Here they are only held to the warnings and the linter.
add_library(parser-fuzz-targets OBJECT parsers/input.c parsers/spec.c parsers/trace.c)
target_link_libraries(parser-fuzz-targets PRIVATE ghostheap::plugin)
