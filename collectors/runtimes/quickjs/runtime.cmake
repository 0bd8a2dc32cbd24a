# QuickJS has no pkg-config file, and only its library's text says which version it is.
find_path(QUICKJS_INCLUDE_DIR quickjs.h PATH_SUFFIXES quickjs)
find_library(QUICKJS_LIBRARY quickjs PATH_SUFFIXES quickjs)
set(quickjs_version "")
if(QUICKJS_INCLUDE_DIR AND QUICKJS_LIBRARY)
  file(STRINGS ${QUICKJS_LIBRARY} banner LIMIT_COUNT 1 REGEX "QuickJS memory usage")
  string(REGEX MATCH "[0-9]+-[0-9]+-[0-9]+" quickjs_version "${banner}")
  string(REPLACE - . quickjs_version "${quickjs_version}")
  add_library(quickjs::library INTERFACE IMPORTED)
  target_include_directories(quickjs::library INTERFACE ${QUICKJS_INCLUDE_DIR})
  target_link_libraries(quickjs::library INTERFACE ${QUICKJS_LIBRARY} m)
endif()
# Earlier versions have another interface, and no WeakRef.
string(COMPARE GREATER_EQUAL "${quickjs_version}" 2025.09.13 has_quickjs)
ghostheap_add_runtime(quickjs FOUND ${has_quickjs} LIBRARIES quickjs::library
  DEFINITIONS QUICKJS_VERSION="${quickjs_version}" OPS 3000)
