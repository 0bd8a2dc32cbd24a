# add_plugin(TARGET NAME FOLDER source...) builds what `ghostheap list` shows as NAME.
function(add_plugin target name folder)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE ghostheap::plugin)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${GHOSTHEAP_LIBRARY_DIR}/${folder})
endfunction()

# A built-in has all of its code here, so it is also built with store hooks, for incremental checking,
# and with its branches instrumented, for AFL++.
set(other_builds observed)
if(GHOSTHEAP_AFL_DRIVER)
  list(APPEND other_builds instrumented)
endif()

function(prepare_build target build)
    if(NOT build STREQUAL plain)
    ghostheap_observe_stores(${target})
  endif()
  if(build STREQUAL instrumented)
    ghostheap_instrument(${target})
endif()
endfunction()

# The shared parts are compiled once for each build. A plugin gets those that it uses.
file(GLOB parts CONFIGURE_DEPENDS parts/*.c)
foreach(build plain ${other_builds})
  add_library(${build}_parts STATIC ${parts})
  target_link_libraries(${build}_parts PUBLIC ghostheap::plugin)
  set_target_properties(${build}_parts PROPERTIES POSITION_INDEPENDENT_CODE ON)
  prepare_build(${build}_parts ${build})
endforeach()

# add_builtin(NAME [STANDALONE]) builds NAME/*.c, and has specs/NAME.gcspec compiled. With
# STANDALONE, all but its plugin*.c is also built with GH_NO_GHOST, for the tests and ci/coverage.
function(add_builtin name)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.c)
  add_plugin(collector-${name} ${name} collectors ${sources})
  target_link_libraries(collector-${name} PRIVATE plain_parts)
  foreach(build ${other_builds})
    add_plugin(${build}-${name} ${name} ${build} ${sources})
    target_link_libraries(${build}-${name} PRIVATE ${build}_parts)
    prepare_build(${build}-${name} ${build})
  endforeach()
set_property(GLOBAL APPEND PROPERTY GHOSTHEAP_BUILTINS ${name})
  if(STANDALONE IN_LIST ARGN)
    set_property(GLOBAL APPEND PROPERTY GHOSTHEAP_STANDALONE ${name})
  endif()
endfunction()

add_builtin(cheney STANDALONE)
add_builtin(compactor STANDALONE)
add_builtin(generational STANDALONE)
add_builtin(incremental STANDALONE)
add_builtin(marksweep STANDALONE)
add_builtin(mini-cheney)
add_builtin(mini-incremental)
add_builtin(mini-marksweep)
add_builtin(refcount STANDALONE)
add_builtin(slots STANDALONE)

if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  add_subdirectory(tests)
endif()

add_subdirectory(runtimes)
