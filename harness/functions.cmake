# ghostheap_add_check(NAME COLLECTOR target [OPS count] [SEED number] [SPEC file] [TRACES folder]
#                     [ARGUMENTS word...])
# registers `ghostheap check` of a plugin as a test. A budget in operations and a fixed seed give the
# same result on any machine. The traces are replayed by a second test, NAME-traces, and the search
# goes past those that still fail.
function(ghostheap_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "COLLECTOR;OPS;SEED;SPEC;TRACES" "ARGUMENTS")
  if(NOT arg_COLLECTOR OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "ghostheap_add_check(${name}) needs COLLECTOR and a value for each keyword, "
      "and has no place for '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  set(plugin $<TARGET_FILE:${arg_COLLECTOR}>)
  set(common --out ${CMAKE_CURRENT_BINARY_DIR}/ghostheap-out)
    set(traces "")
  set(search --ops 1000000 --seed 1)
  foreach(keyword OPS SEED)
    if(DEFINED arg_${keyword})
      string(TOLOWER --${keyword} option)
      list(APPEND search ${option} ${arg_${keyword}})
    endif()
  endforeach()
  if(arg_SPEC)
    cmake_path(ABSOLUTE_PATH arg_SPEC)
    list(APPEND common --spec ${arg_SPEC})
  endif()
  if(arg_TRACES)
    cmake_path(ABSOLUTE_PATH arg_TRACES)
    file(GLOB_RECURSE traces CONFIGURE_DEPENDS ${arg_TRACES}/*.trace)
    list(APPEND search --known ${arg_TRACES})
  endif()
  if(traces)
    add_test(NAME ${name}-traces
      COMMAND ghostheap::ghostheap replay ${arg_TRACES} --collector ${plugin} ${common})
  endif()
  add_test(NAME ${name} COMMAND ghostheap::ghostheap check ${plugin} ${common} ${search} ${arg_ARGUMENTS})
  add_custom_target(${name}-needs ALL)
  add_dependencies(${name}-needs ${arg_COLLECTOR} ghostheap_specs)
endfunction()

# ghostheap_instrument(TARGET) builds a plugin so that its branches guide `ghostheap fuzz`.
function(ghostheap_instrument target)
  target_compile_options(${target} PRIVATE -fsanitize-coverage=trace-pc -fno-lto)
endfunction()
