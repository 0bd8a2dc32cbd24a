/* The planted faults of refcount, for plugin.c. */
#ifndef COLLECTORS_REFCOUNT_PLUGIN_FAULTS_H
#define COLLECTORS_REFCOUNT_PLUGIN_FAULTS_H

#include "ghost.h"

/* clang-format off */
static const gh_fault faults[] = {
    [LOAD_NOT_COUNTED] = {"load-not-counted",
        "a load into an empty root does not increment", {"Counts"}},
    [POP_KEEPS_COUNTS] = {"pop-keeps-counts",
        "a frame is popped without decrementing what its slots held", {"Counts"}},
    [DECREMENT_BEFORE_INCREMENT] = {"decrement-before-increment",
        "an assignment lets go of the old value before it takes the new one",
        {"MutatorInv", "ObjInv", "Finalizers"}},
    [CHILDREN_NOT_RELEASED] = {"children-not-released",
        "an object that dies does not decrement its children", {"Counts"}},
    [DEATH_PUT_OFF] = {"death-put-off",
        "a count of zero only makes its object a candidate", {"NoZeroCount"}},
    [NO_CYCLE_COLLECTION] = {"no-cycle-collection",
        "trial deletion is switched off", {"Effective", "FinalizersRun", "Allocate"}},
    [CANDIDATE_NOT_BUFFERED] = {"candidate-not-buffered",
        "an object that has two references left is not made a candidate",
        {"CyclesCovered", "GcInv"}},
    [OVERFLOW_DROPS_CANDIDATE] = {"overflow-drops-candidate",
        "a candidate that finds the buffer full is forgotten", {"CyclesCovered", "GcInv"}},
    [FREED_CANDIDATE_STAYS] = {"freed-candidate-stays",
        "an object stays in the buffer after it is freed", {"Candidates"}},
    [COUNTS_NOT_RESTORED] = {"counts-not-restored",
        "a child that is already known to be in use does not get its count back", {"Counts"}},
    [FIRST_VERDICT_STANDS] = {"first-verdict-stands",
        "what was judged garbage stays so, though an object in use leads to it",
        {"GcInv", "Finalizers"}},
    [RESURRECTION_IGNORED] = {"resurrection-ignored",
        "an object is freed although its finalizer has stored it",
        {"MutatorInv", "ObjInv", "Crash"}},
    [FINALIZER_RUNS_TWICE] = {"finalizer-runs-twice",
        "a finalizer that a trial queues stays attached", {"Finalizers"}},
    [CYCLE_SKIPS_FINALIZERS] = {"cycle-skips-finalizers",
        "a dead cycle is freed without running its finalizers", {"Finalizers"}},
    [NO_SECOND_LOOK] = {"no-second-look",
        "a cycle whose finalizers have run is left until the next collection", {"Effective"}},
    [WEAK_LEFT_DANGLING] = {"weak-left-dangling",
        "the weak references to a dead cycle are not cleared", {"WeakCleared", "ClearedFirst"}},
    [WEAK_CLEARED_LATE] = {"weak-cleared-late",
        "a weak reference is cleared only after its target's finalizer has run", {"ClearedFirst"}},
    [FREED_WATCHER_STAYS] = {"freed-watcher-stays",
        "a weak reference stays on its target's list after it is freed", {"Watchers"}},
    [FAILS_WITHOUT_COLLECTING] = {"fails-without-collecting",
        "a heap that is full of dead cycles is not collected", {"Allocate"}},
    [SHUTDOWN_SKIPS_FINALIZERS] = {"shutdown-skips-finalizers",
        "a shutdown queues the finalizers and does not run them", {"Shutdown"}},
    [SHUTDOWN_LEAKS] = {"shutdown-leaks",
        "a shutdown does not give back the collector's state", {"Shutdown"}},
};
/* clang-format on */

#endif
