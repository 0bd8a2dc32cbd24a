# What `report --format c` copies into each program.
foreach(file host.h host.c)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${GHOSTHEAP_LIBRARY_DIR}/standalone/${file} COPYONLY)
endforeach()
