# What a plugin needs: headers, and nothing to link.
add_library(ghostheap_plugin INTERFACE)
add_library(ghostheap::plugin ALIAS ghostheap_plugin)
target_include_directories(ghostheap_plugin INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

add_library(ghostheap_store_hooks STATIC hooks/store_hooks.c)
add_library(ghostheap::store_hooks ALIAS ghostheap_store_hooks)
target_link_libraries(ghostheap_store_hooks PUBLIC ghostheap::plugin)
target_compile_options(ghostheap_store_hooks PRIVATE -fPIC -fno-lto)

# The headers that every compiled spec starts with, as an array.
set(prelude "")
foreach(name state watch index compiled runtime)
  set(header include/ghostheap/${name}.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND prelude ${bytes})
endforeach()
file(CONFIGURE OUTPUT prelude.c CONTENT "const char gh_compiled_prelude[] = {${prelude}0};\n")

file(GLOB sources CONFIGURE_DEPENDS checker/*.c ghost/*.c incremental/*.c index/*.c
  spec/*.c support/*.c)
add_library(ghostheap_model STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/prelude.c)
add_library(ghostheap::model ALIAS ghostheap_model)
target_link_libraries(ghostheap_model PUBLIC ghostheap::plugin)
# Machine code, which any compiler can link.
set_target_properties(ghostheap_model PROPERTIES
  OUTPUT_NAME ghostheap INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
ghostheap_on_demand(ghostheap_model ghostheap_store_hooks)

if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  add_subdirectory(tests)
endif()
