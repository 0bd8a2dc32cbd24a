/* A hash is flagged as having a hash table before that is allocated. If that request is refused
 * once, the collection that follows marks through a table that is not there. */
#include "state.h"

#include <mruby/hash.h>

enum { MORE_THAN_A_SMALL_HASH = 17 };

static mrb_value make_hash(mrb_state *state, void *context) {
  (void)context;
  return mrb_hash_new_capa(state, MORE_THAN_A_SMALL_HASH);
}

static void refuse_table(void) {
  starve(open_state(), make_hash, NULL, 1, 1);
}

bool shows_defect(void) {
  return crashes(refuse_table);
}
