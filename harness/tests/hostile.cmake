add_test_plugin(heckler "plugins/heckler.c;../template/adapter.c;../template/toy.c" gh_plugin=victim)
