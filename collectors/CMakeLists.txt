# add_plugin(TARGET NAME FOLDER source...) builds what `ghostheap list` shows as NAME.
function(add_plugin target name folder)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE ghostheap::plugin)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${GHOSTHEAP_LIBRARY_DIR}/${folder})
endfunction()

# The shared parts are compiled once plainly and once with store hooks. A plugin gets those it uses.
file(GLOB parts CONFIGURE_DEPENDS parts/*.c)
foreach(library plain_parts observed_parts)
  add_library(${library} STATIC ${parts})
  target_link_libraries(${library} PUBLIC ghostheap::plugin)
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endforeach()
ghostheap_observe_stores(observed_parts)

# add_builtin(NAME [STANDALONE]) builds NAME/*.c, and has specs/NAME.gcspec compiled. A built-in has
# all of its code here, so it is also built with store hooks, for incremental checking. With
# STANDALONE, all but its plugin*.c is also built with GH_NO_GHOST, for the tests and ci/coverage.
function(add_builtin name)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.c)
  add_plugin(collector-${name} ${name} collectors ${sources})
  target_link_libraries(collector-${name} PRIVATE plain_parts)
  add_plugin(observed-${name} ${name} observed ${sources})
  target_link_libraries(observed-${name} PRIVATE observed_parts)
  ghostheap_observe_stores(observed-${name})
  set_property(GLOBAL APPEND PROPERTY GHOSTHEAP_BUILTINS ${name})
  if(STANDALONE IN_LIST ARGN)
    set_property(GLOBAL APPEND PROPERTY GHOSTHEAP_STANDALONE ${name})
  endif()
endfunction()

add_builtin(cheney STANDALONE)
add_builtin(generational STANDALONE)
add_builtin(marksweep STANDALONE)
add_builtin(mini-cheney)
add_builtin(mini-incremental)
add_builtin(mini-marksweep)
add_builtin(slots STANDALONE)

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
