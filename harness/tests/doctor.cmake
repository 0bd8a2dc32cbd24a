add_test_plugin(bungler plugins/bungler.c)
target_link_libraries(test-plugin-bungler PRIVATE ${CMAKE_DL_LIBS})

add_test_plugin(template "../template/adapter.c;../template/toy.c")
target_compile_definitions(harness-tests PRIVATE CMAKE="${CMAKE_COMMAND}" CTEST="${CMAKE_CTEST_COMMAND}")
