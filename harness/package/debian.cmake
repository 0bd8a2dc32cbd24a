# Read by cpack. The libraries of the program are required, and those of the runtimes only
# suggested. CPack's own use of dpkg-shlibdeps would require them all.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(scratch ${CPACK_GHOSTHEAP_BUILD}/CMakeFiles/shlibdeps)
file(WRITE ${scratch}/debian/control "")
file(GLOB plugins ${CPACK_GHOSTHEAP_BUILD}/lib/ghostheap/collectors/*.so)
execute_process(
  COMMAND dpkg-shlibdeps -O --warnings=0 --ignore-missing-info
    -dDepends ${CPACK_GHOSTHEAP_BUILD}/bin/ghostheap -dSuggests ${plugins}
  WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE fields ERROR_VARIABLE remarks RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "dpkg-shlibdeps, of the package dpkg-dev, failed: ${status}\n${remarks}")
endif()

string(REGEX MATCH "Depends=([^\n]+)" line "${fields}")
# A spec of the user's own goes through the C compiler.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}, gcc | clang, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "afl++, cmake, gdb")
if(fields MATCHES "Suggests=([^\n]+)")
  string(REGEX REPLACE ", libc6 [^,]+" "" runtimes ", ${CMAKE_MATCH_1}")
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS "${runtimes}")
endif()
