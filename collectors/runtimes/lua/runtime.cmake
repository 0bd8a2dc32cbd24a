set(lua5.3_search OPS 8000 TIMEOUT 250)

foreach(name lua5.3 lua5.4)
  pkg_check_modules(${name} IMPORTED_TARGET ${name})
  ghostheap_add_runtime(${name} FOUND "${${name}_FOUND}" LIBRARIES PkgConfig::${name}
    DEFINITIONS RUNTIME_NAME="${name}" ${${name}_search})
endforeach()

set(GHOSTHEAP_LUA_PREFIX "" CACHE PATH "Where another Lua, 5.3 to 5.5, is installed, to add as `lua`")
if(GHOSTHEAP_LUA_PREFIX)
  set(here PATHS ${GHOSTHEAP_LUA_PREFIX} NO_DEFAULT_PATH NO_CACHE)
  find_path(lua_headers lua.h PATH_SUFFIXES include include/lua src ${here})
  find_library(lua_library lua PATH_SUFFIXES lib lib64 src ${here})
  if(NOT lua_headers OR NOT lua_library)
    message(FATAL_ERROR "GHOSTHEAP_LUA_PREFIX is ${GHOSTHEAP_LUA_PREFIX}, "
      "which lacks include/lua.h or lib/liblua")
  endif()
  add_library(prefix-lua INTERFACE)
  target_include_directories(prefix-lua SYSTEM INTERFACE ${lua_headers})
  target_link_libraries(prefix-lua INTERFACE ${lua_library} m ${CMAKE_DL_LIBS})

  # Only Lua 5.3 lacks generations.
  file(STRINGS ${lua_headers}/lua.h lua_generations REGEX "define LUA_GCGEN")
  set(lua_corpus lua5.3)
  if(lua_generations)
    set(lua_corpus lua5.4)
  endif()
  ghostheap_add_runtime(lua FOUND TRUE LIBRARIES prefix-lua DEFINITIONS RUNTIME_NAME="lua"
    CORPUS ${lua_corpus} ${${lua_corpus}_search})
  set_target_properties(collector-lua PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
