add_test_plugin(toy-with-one-heap plugins/toy.c MORE_TRAITS=GH_ONE_HEAP)

# So that the tests find the shipped specs where the program would.
file(CREATE_LINK ${PROJECT_BINARY_DIR}/lib ${CMAKE_CURRENT_BINARY_DIR}/../lib SYMBOLIC)
