/* Linked into a plugin whose other files are compiled with -fsanitize=kernel-address in call mode.
 * The compiler calls these before each store, and the linker sends mem* calls here. The names are
 * theirs. */
#include <ghostheap/stores.h>

gh_store_log gh_stores;

static void note(const void *address, size_t bytes) {
  if (gh_stores.before)
    gh_stores.before((uintptr_t)address, bytes, gh_stores.context);
}

#define HOOK(type, name, parameters, ...)                                                          \
  type name parameters;                                                                            \
  type name parameters {                                                                           \
    __VA_ARGS__;                                                                                   \
  }

#define STORE_HOOK(bytes)                                                                          \
  HOOK(void, __asan_store##bytes##_noabort, (void *address), note(address, bytes))

#define MEMORY_HOOK(name, source)                                                                  \
  void *__real_##name(void *to, source from, size_t bytes);                                        \
  HOOK(void *, __wrap_##name, (void *to, source from, size_t bytes), note(to, bytes);              \
       return __real_##name(to, from, bytes))

/* NOLINTBEGIN(bugprone-reserved-identifier) */
STORE_HOOK(1)
STORE_HOOK(2)
STORE_HOOK(4)
STORE_HOOK(8)
STORE_HOOK(16)
HOOK(void, __asan_storeN_noabort, (void *address, size_t bytes), note(address, bytes))
HOOK(void, __asan_handle_no_return, (void), (void)0)
MEMORY_HOOK(memcpy, const void *)
MEMORY_HOOK(memmove, const void *)
MEMORY_HOOK(memset, int)
/* NOLINTEND(bugprone-reserved-identifier) */
