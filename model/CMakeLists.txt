# What a plugin needs: headers, and nothing to link.
add_library(ghostheap_plugin INTERFACE)
add_library(ghostheap::plugin ALIAS ghostheap_plugin)
target_include_directories(ghostheap_plugin INTERFACE include)

include(hooks/observe.cmake)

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
set_target_properties(ghostheap_model PROPERTIES OUTPUT_NAME ghostheap)
target_link_libraries(ghostheap_model PUBLIC ghostheap::plugin)

if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  add_subdirectory(tests)
endif()
