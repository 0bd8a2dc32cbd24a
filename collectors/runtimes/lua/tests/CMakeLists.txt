if(GHOSTHEAP_TESTS AND CRITERION_FOUND)
  add_executable(all-weak-metatable all_weak_metatable.c)
  target_link_libraries(all-weak-metatable PRIVATE PkgConfig::LUA)

  ghostheap_add_tests(lua-tests SOURCES lua_test.c LIBRARIES ghostheap_program_testing)
  target_compile_definitions(lua-tests PRIVATE PROBE="$<TARGET_FILE:all-weak-metatable>")
endif()
