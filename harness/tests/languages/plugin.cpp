// A mark-sweep collector and its adapter in C++17, on the standard library's containers. With the
// fault, marking follows only the first field.
#include <ghostheap/ghost.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

namespace {

struct object {
  gh_node identity;
  std::vector<object *> fields;
  bool marked;
};

struct heap {
  gh_host *host;
  std::vector<object *> roots;
  std::vector<std::unique_ptr<object>> objects;
};

heap &heap_at(void *context) {
  return *static_cast<heap *>(context);
}

void mark(const heap &self) {
  for (std::vector<object *> gray = self.roots; !gray.empty();) {
    object *reached = gray.back();
    gray.pop_back();
    if (reached == nullptr || reached->marked)
      continue;
    reached->marked = true;
    auto first = reached->fields.begin();
    bool stops_short = GH_FAULT(self.host, 0) && !reached->fields.empty();
    gray.insert(gray.end(), first, stops_short ? first + 1 : reached->fields.end());
  }
}

void collect(void *context) {
  heap &self = heap_at(context);
  mark(self);
  for (std::unique_ptr<object> &swept : self.objects) {
    if (swept->marked) {
      swept->marked = false;
    } else {
      self.host->destroyed(self.host, swept->identity);
      swept.reset();
    }
  }
  self.objects.erase(std::remove(self.objects.begin(), self.objects.end(), nullptr),
                     self.objects.end());
}

constexpr std::array<gh_fault, 1> faults = {
    {{"loses-object", "marking follows only the first field", {"ObjInv"}}}};

// C++17 has no designated initializers, so the table is filled in at compile time.
constexpr gh_collector make_table() {
  gh_collector table{};
  table.version = GH_PLUGIN_VERSION;
  table.size = sizeof table;
  table.name = "in-cpp";
  table.traits = GH_NON_MOVING | GH_REPORTS_FREES;
  table.faults = {faults.data(), faults.size(), sizeof(gh_fault)};
  table.open = [](gh_host *host) -> void * {
    return new heap{host, std::vector<object *>(host->register_count), {}};
  };
  table.close = [](void *context) { delete &heap_at(context); };
  table.allocate = [](void *context, gh_slot target, uint32_t, uint32_t length, gh_node identity) {
    heap &self = heap_at(context);
    self.objects.push_back(
        std::make_unique<object>(object{identity, std::vector<object *>(length), false}));
    self.roots[target] = self.objects.back().get();
    return true;
  };
  table.load = [](void *context, gh_slot target, gh_place place) {
    heap_at(context).roots[target] = heap_at(context).roots[place.slot]->fields[place.index];
  };
  table.store = [](void *context, gh_place place, gh_slot source) {
    heap_at(context).roots[place.slot]->fields[place.index] = heap_at(context).roots[source];
  };
  table.copy = [](void *context, gh_slot target, gh_slot source) {
    heap_at(context).roots[target] = heap_at(context).roots[source];
  };
  table.collect = collect;
  table.peek_root = [](void *context, gh_slot slot) {
    return gh_view{reinterpret_cast<uintptr_t>(heap_at(context).roots[slot]), 0};
  };
  table.peek_field = [](void *, gh_view holder, gh_access, uint32_t index) {
    object *seen = reinterpret_cast<object *>(holder.address)->fields[index];
    return gh_view{reinterpret_cast<uintptr_t>(seen), 0};
  };
  return table;
}

} // namespace

GH_PLUGIN = make_table();
