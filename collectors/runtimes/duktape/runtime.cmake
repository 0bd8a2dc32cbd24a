pkg_check_modules(DUKTAPE IMPORTED_TARGET duktape)
ghostheap_add_runtime(duktape FOUND "${DUKTAPE_FOUND}" LIBRARIES PkgConfig::DUKTAPE OPS 10000)
