#include "pointer_map.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(self->host, name)

static void visit_dense(const visitor *self, void **record, uint64_t mask) {
  for (mask = FAULT("dense-mask-cut-short") ? (uint32_t)mask : mask; mask != 0; mask &= mask - 1)
    self->visit(self->collector, &record[__builtin_ctzll(mask)]);
}

static void visit_sparse(const visitor *self, void **record, uint64_t list) {
  for (list = FAULT("sparse-list-cut-short") ? list << 8 >> 8 : list; list != 0; list >>= 8)
    self->visit(self->collector, &record[(list & 0xff) - 1]);
}

static void visit_table(const visitor *self, void **record, const uint32_t *table) {
  for (uint32_t i = 0; i < table[0] - FAULT("table-cut-short"); i++)
    self->visit(self->collector, &record[table[1 + i]]);
}

void visit_record(const visitor *self, void **record, pointer_map map) {
  if (map.form == MAP_DENSE)
    visit_dense(self, record, map.bits);
  else if (map.form == MAP_SPARSE)
    visit_sparse(self, record, map.bits);
  else
    visit_table(self, record, map.table);
}
