# The home is the library's own, so that no other Python on the path is taken for it.
pkg_check_modules(CPYTHON IMPORTED_TARGET python3-embed)
ghostheap_add_runtime(cpython FOUND "${CPYTHON_FOUND}" LIBRARIES PkgConfig::CPYTHON
  DEFINITIONS PYTHON_HOME=L"${CPYTHON_PREFIX}" OPS 5000 TIMEOUT 500)
