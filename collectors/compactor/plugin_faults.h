/* The compactor's planted faults, in the order of the contract's clauses. */
#ifndef COMPACTOR_PLUGIN_FAULTS_H
#define COMPACTOR_PLUGIN_FAULTS_H

#include <ghostheap/plugin.h>

static const gh_fault faults[] = {
    {"copy-has-new-identity", "a copy is taken for another object", {"Identity"}},
    {"copy-cut-short", "the last word of a cell is not copied", {"Identity"}},
    {"record-skips-a-stage", "a record goes from planned to rewritten", {"Stages"}},

    {"vector-has-no-rewriter", "the optional edges of a vector are left", {"StrongEdges"}},
    {"required-edge-has-no-rewriter", "a required edge is left", {"StrongEdges"}},
    {"weak-edge-has-no-rewriter", "a weak edge or key is left", {"WeakEdges"}},
    {"tag-lost", "a tagged edge that is rewritten loses its tag", {"Offsets"}},
    {"interior-offset-lost",
     "an interior edge is rewritten to the start of its target",
     {"Offsets"}},
    {"unmanaged-pointer-cleared", "a pointer that leads to no cell becomes null", {"Unmanaged"}},
    {"data-is-rewritten", "data that looks like a pointer is rewritten", {"Unmanaged"}},
    {"pinned-object-moves", "the plan pays no heed to pins", {"Pinned", "Result"}},
    {"pinned-fields-not-rewritten",
     "a pinned object is left altogether alone",
     {"StrongEdges", "WeakEdges"}},
    {"handle-not-counted", "protecting twice counts once", {"Handles"}},
    {"handle-has-no-rewriter", "the content of a handle is left", {"Handles"}},
    {"handles-move", "a compaction gives the handles new memory", {"Handles"}},

    {"dead-weak-edge-kept", "a weak edge outlasts its target", {"ClearedInTime"}},
    {"dead-weak-key-kept", "an entry of a weak table outlasts its key", {"ClearedInTime"}},
    {"dead-target-stays-registered", "a finalizer outlasts its target", {"ClearedInTime"}},
    {"table-not-rehashed", "buckets still go by the old addresses", {"Tables"}},

    {"variable-has-no-rewriter", "the program's variables are left", {"NoOldAddress"}},
    {"registry-not-rewritten", "the targets of finalizers are left", {"NoOldAddress"}},

    {"hole-used-twice", "all of a class's records have one destination", {"ReservedFirst"}},
    {"copy-asks-for-memory", "memory is requested after planning", {"ReservedFirst"}},
    {"half-a-plan-is-carried-out", "what was planned before a failure moves", {"FailureAtomic"}},
    {"failed-plan-is-kept", "records outlast a failure", {"FailureAtomic"}},
    {"failed-plan-adds-pressure", "a failure shows in the accounts", {"FailureAtomic"}},

    {"moving-runs-finalizers", "a compaction drains the finalizers", {"NoFinalizer"}},
    {"copy-counted-as-live", "a copy adds to the live bytes", {"LiveAccounts"}},
    {"copy-adds-pressure", "a copy brings the next collection nearer", {"NoPressure"}},
    {"takes-a-spare-chunk", "a compaction makes itself room to work in", {"NoGrowth"}},

    {"prefix-object-moves",
     "the dense prefix is taken to be one cell shorter",
     {"DensePrefix", "Result"}},
    {"moves-upward", "the search for holes starts at the first object to move", {"Downward"}},
    {"tail-chunks-kept", "the commit returns no chunk", {"TailChunks"}},
    {"one-move-for-each-class", "planning stops after a class's first record", {"SecondPass"}},

    {"moves-in-conservative-scan", "a conservative scan is no hazard", {"FailsClosed"}},
    {"moves-in-native-callback", "a native callback is no hazard", {"FailsClosed"}},
    {"moves-under-running-thread", "a running thread is no hazard", {"FailsClosed"}},
    {"moves-under-parked-thread", "a parked thread is no hazard", {"FailsClosed"}},
    {"hazards-do-not-nest", "leaving a hazard once leaves it for good", {"FailsClosed"}},
    {"moves-while-sweeping", "a collection in flight is no hazard", {"FailsClosed"}},
    {"moves-at-any-safepoint", "a poll that may not move does", {"FailsClosed"}},
    {"allocation-compacts", "an allocation compacts after it has collected", {"FailsClosed"}},
    {"refusal-drops-request", "an unsupported compaction ends the request", {"FailsClosed"}},

    {"request-lost-in-flight", "a request during a collection is dropped", {"Requests"}},
    {"poll-ignores-request", "a request is never honoured", {"Requests"}},
    {"poll-always-compacts", "a poll compacts unasked", {"Requests"}},
    {"request-never-ends", "a request is still pending once it is honoured", {"Requests"}},
    {"never-automatic", "a collection never requests a compaction", {"Automatic"}},
    {"threshold-ignored", "any reclaimable backing is enough", {"Automatic"}},

    {"dense-heap-is-compacted", "an empty plan counts as a compaction", {"Result"}},
    {"one-move-too-many-counted", "the count of objects is one too high", {"Result"}},
    {"failed-plan-is-counted", "what was planned before a failure counts as moved", {"Result"}},
    {"bytes-miscounted", "every cell counts as the smallest", {"Result"}},

    {"interior-edge-has-no-tracer", "marking passes over an interior edge", {"NoBlackToWhite"}},
    {"handle-has-no-tracer", "marking passes over the handles", {"GcInv"}},
};

#endif
