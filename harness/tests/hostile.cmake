add_test_plugin(heckler "plugins/heckler.c;${PROJECT_SOURCE_DIR}/docs/toy.c" gh_plugin=victim)
