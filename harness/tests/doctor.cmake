add_test_plugin(bungler plugins/bungler.c)
target_link_libraries(test-plugin-bungler PRIVATE ${CMAKE_DL_LIBS})
