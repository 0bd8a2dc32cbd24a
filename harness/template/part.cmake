# What `ghostheap new` copies.
foreach(file adapter.c toy.c toy.h my-collector.gcspec CMakeLists.txt)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${GHOSTHEAP_LIBRARY_DIR}/template/${file} COPYONLY)
endforeach()
