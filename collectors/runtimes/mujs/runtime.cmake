pkg_check_modules(MUJS IMPORTED_TARGET mujs>=1.3)
ghostheap_add_runtime(mujs FOUND "${MUJS_FOUND}" LIBRARIES PkgConfig::MUJS OPS 4000)
