# The order of finalizers is a trait, so each order is a collector of its own.
pkg_check_modules(BOEHM IMPORTED_TARGET bdw-gc>=8.2)
ghostheap_add_runtime(boehm FOUND "${BOEHM_FOUND}" LIBRARIES PkgConfig::BOEHM
  DEFINITIONS ORDERED=1 OPS 4000)
ghostheap_add_runtime(boehm-unordered FOUND "${BOEHM_FOUND}" LIBRARIES PkgConfig::BOEHM
  DEFINITIONS ORDERED=0 CORPUS boehm OPS 4000)
