pkg_check_modules(LUA54 IMPORTED_TARGET lua5.4)
add_runtime(lua5.4 FOUND "${LUA54_FOUND}" LIBRARIES PkgConfig::LUA54)
