# add_plugin(TARGET NAME FOLDER source...) builds what `ghostheap list` shows as NAME.
function(add_plugin target name folder)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE ghostheap::plugin)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${GHOSTHEAP_LIBRARY_DIR}/${folder})
endfunction()

# A built-in has all of its code here, so it is also built with store hooks, for incremental checking.
function(add_builtin name)
  add_plugin(collector-${name} ${name} collectors ${ARGN})
  add_plugin(observed-${name} ${name} observed ${ARGN})
  ghostheap_observe_stores(observed-${name})
endfunction()

add_builtin(mini-cheney mini-cheney/cheney.c parts/cells.c)
add_builtin(mini-incremental mini-incremental/incremental.c parts/cells.c parts/tricolor.c)
add_builtin(mini-marksweep mini-marksweep/marksweep.c parts/cells.c parts/tricolor.c)

# The practical collectors proper, and the mutator that makes a plugin of each.
set(object_model parts/arena.c parts/object.c parts/pointer_map.c parts/roots.c)
set(cheney_sources cheney/cheney.c ${object_model})
set(marksweep_sources marksweep/marksweep.c marksweep/free_space.c ${object_model})
set(adapter_sources parts/adapter.c parts/kinds.c parts/variables.c)

add_builtin(cheney cheney/plugin.c ${cheney_sources} ${adapter_sources})
add_builtin(marksweep marksweep/plugin.c ${marksweep_sources} ${adapter_sources})

if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  add_subdirectory(tests)
endif()

pkg_check_modules(LUA IMPORTED_TARGET lua5.4)
if(LUA_FOUND)
  add_plugin(collector-lua5.4 lua5.4 collectors runtimes/lua/lua.c)
  target_link_libraries(collector-lua5.4 PRIVATE PkgConfig::LUA)
  add_subdirectory(runtimes/lua/tests)
else()
  message(STATUS "Lua 5.4 is not installed, so the collector lua5.4 is left out")
endif()
