# add_collector(NAME source...) builds the plugin that `ghostheap list` shows as NAME.
function(add_collector name)
  add_library(collector-${name} MODULE ${ARGN})
  target_link_libraries(collector-${name} PRIVATE ghostheap::plugin)
  set_target_properties(collector-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${GHOSTHEAP_LIBRARY_DIR}/collectors)
endfunction()

add_collector(mini-cheney mini-cheney/cheney.c parts/cells.c)
add_collector(mini-incremental mini-incremental/incremental.c parts/cells.c parts/tricolor.c)
add_collector(mini-marksweep mini-marksweep/marksweep.c parts/cells.c parts/tricolor.c)

pkg_check_modules(LUA IMPORTED_TARGET lua5.4)
if(LUA_FOUND)
  add_collector(lua5.4 runtimes/lua/lua.c)
  target_link_libraries(collector-lua5.4 PRIVATE PkgConfig::LUA)
  add_subdirectory(runtimes/lua/tests)
else()
  message(STATUS "Lua 5.4 is not installed, so the collector lua5.4 is left out")
endif()
