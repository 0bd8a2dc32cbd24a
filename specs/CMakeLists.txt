# Every spec is copied, so that a user's can import it. Those that stand alone are also compiled.
set(compiled core cheney marksweep mini-cheney mini-incremental mini-marksweep)

file(GLOB texts CONFIGURE_DEPENDS *.gcspec)
set(folder ${GHOSTHEAP_LIBRARY_DIR}/specs)
file(MAKE_DIRECTORY ${folder})
add_custom_command(OUTPUT copied
  COMMAND ${CMAKE_COMMAND} -E copy ${texts} ${folder}
  COMMAND ${CMAKE_COMMAND} -E touch copied
  DEPENDS ${texts} VERBATIM)

set(objects "")
foreach(name ${compiled})
  set(code ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  add_custom_command(OUTPUT ${folder}/${name}.so
    COMMAND ghostheap spec compile specs/${name}.gcspec > ${code}
    COMMAND ${CMAKE_C_COMPILER} ${GHOSTHEAP_SPEC_FLAGS} -o ${folder}/${name}.so ${code}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ghostheap ${texts} VERBATIM)
  list(APPEND objects ${folder}/${name}.so)
endforeach()
add_custom_target(ghostheap_specs ALL DEPENDS copied ${objects})
