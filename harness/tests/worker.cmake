add_test_plugin(toy-with-one-heap plugins/toy.c MORE_TRAITS=GH_ONE_HEAP)
