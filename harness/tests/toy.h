/* The plugins of plugins/, as words for the shell. */
#ifndef HARNESS_TESTS_TOY_H
#define HARNESS_TESTS_TOY_H

#define PLUGIN(name) "'" PLUGIN_DIR "/" name ".so'"
#define TOY PLUGIN("toy")
#define CHECK_TOY "check " TOY " --seed 1 --jobs 1 "

#endif
