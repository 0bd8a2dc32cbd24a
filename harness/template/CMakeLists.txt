cmake_minimum_required(VERSION 3.25)
project(my-collector LANGUAGES C)
find_package(ghostheap REQUIRED)

# The plugin, my-collector.so. Put your collector's sources or library in the place of toy.c.
add_library(adapter MODULE adapter.c toy.c)
target_link_libraries(adapter PRIVATE ghostheap::plugin)
set_target_properties(adapter PROPERTIES PREFIX "" OUTPUT_NAME my-collector)
# Without this, a function of yours gives way to the C library's of the same name, such as `step`.
target_link_options(adapter PRIVATE LINKER:-Bsymbolic)

# ghostheap looks for a plugin's spec beside it.
configure_file(my-collector.gcspec ${PROJECT_BINARY_DIR} COPYONLY)

# For ctest. A counterexample that is kept in traces/ is replayed from then on.
enable_testing()
add_test(NAME doctor COMMAND ghostheap::ghostheap doctor $<TARGET_FILE:adapter>)
ghostheap_add_check(check COLLECTOR adapter OPS 200000 TRACES traces)
