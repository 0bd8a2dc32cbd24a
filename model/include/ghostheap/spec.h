/* The spec compiler. */
#ifndef GHOSTHEAP_SPEC_H
#define GHOSTHEAP_SPEC_H

#include <ghostheap/compiled.h>
#include <ghostheap/support.h>

#define GH_MAX_SPEC_BYTES ((size_t)1 << 20)
#define GH_MAX_SPEC_FILES 64
#define GH_MAX_SPEC_NESTING 60
#define GH_MAX_SPEC_CALL_DEPTH 100
#define GH_MAX_SPEC_PARAMETERS 16

extern const char *const gh_event_names[GH_EVENT_COUNT];

/* Translates the spec at `path` into one self-contained file of GNU C, which defines
 * GH_SPEC_SYMBOL. An import is looked for beside the file that names it and then in `library`.
 * The caller frees the text. NULL is an error. */
char *gh_spec_compile(const char *path, const char *library, gh_error *error);
/* The same, but the text is a line for each thing that keeps a clause from being local. */
char *gh_spec_lint(const char *path, const char *library, gh_error *error);

#endif
