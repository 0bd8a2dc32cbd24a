# Every spec is copied, so that a user's can import it. The core and each built-in's are compiled.
get_property(builtins GLOBAL PROPERTY GHOSTHEAP_BUILTINS)

file(GLOB texts CONFIGURE_DEPENDS *.gcspec)
set(folder ${GHOSTHEAP_LIBRARY_DIR}/specs)
file(MAKE_DIRECTORY ${folder})
add_custom_command(OUTPUT copied
  COMMAND ${CMAKE_COMMAND} -E copy ${texts} ${folder}
  COMMAND ${CMAKE_COMMAND} -E touch copied
  DEPENDS ${texts} VERBATIM)

add_custom_target(ghostheap_spec_texts DEPENDS copied)

add_custom_target(ghostheap_specs ALL)
foreach(name core ${builtins})
  set(code ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  # Translating is quick and compiling is slow, so C that has not changed keeps its date.
  add_custom_command(OUTPUT ${code}
    COMMAND ghostheap spec compile specs/${name}.gcspec > ${code}.new
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${code}.new ${code}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ghostheap ${texts} VERBATIM)
  add_custom_command(OUTPUT ${folder}/${name}.so
    COMMAND ${CMAKE_C_COMPILER} ${GHOSTHEAP_SPEC_FLAGS} -o ${folder}/${name}.so ${code}
    DEPENDS ${code} VERBATIM)

  # ghostheap_shipped_NAME is all that `ghostheap check NAME` needs.
  add_custom_target(ghostheap_shipped_${name} DEPENDS ${folder}/${name}.so)
  add_dependencies(ghostheap_shipped_${name} ghostheap_spec_texts)
  if(name IN_LIST builtins)
    add_dependencies(ghostheap_shipped_${name} collector-${name} observed-${name})
  endif()
  if(GHOSTHEAP_EVERYTHING OR name MATCHES "^(core|mini-.*)$")
    add_dependencies(ghostheap_specs ghostheap_shipped_${name})
  endif()
endforeach()
