"""Hypothesis finds and shrinks a missing write barrier; prints the seconds that took.

The collector is an incremental mark-sweep of 16 two-field cells with 3 roots. It runs beside an
abstract graph, and the graph match and the tri-colour rule are checked after every step.
"""

import sys
import time
from collections.abc import Iterable

from hypothesis import HealthCheck, seed, settings, strategies
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

CELLS = 16
ROOT = strategies.integers(0, 2)
FIELD = strategies.integers(0, 1)

Pointer = int | None


class Heap(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.color: list[str | None] = [None] * CELLS
        self.mem: list[list[Pointer]] = [[None, None] for _ in range(CELLS)]
        self.roots: list[Pointer] = [None] * 3
        self.marking = False
        self.to_abs: list[Pointer] = [None] * CELLS
        self.abs_mem: list[list[Pointer]] = []
        self.abs_roots: list[Pointer] = [None] * 3

    def shade(self, cells: Iterable[Pointer]) -> None:
        for cell in cells:
            if cell is not None and self.color[cell] == "white":
                self.color[cell] = "gray"

    def scan(self) -> None:
        cell = self.color.index("gray")
        self.color[cell] = "black"
        self.shade(self.mem[cell])

    @rule(dst=ROOT)
    def alloc(self, dst: int) -> None:
        if None in self.color:
            cell = self.color.index(None)
            self.color[cell], self.mem[cell], self.roots[dst] = "white", [None, None], cell
            self.to_abs[cell] = self.abs_roots[dst] = len(self.abs_mem)
            self.abs_mem.append([None, None])

    @rule(obj=ROOT, field=FIELD, src=ROOT)
    def write_without_barrier(self, obj: int, field: int, src: int) -> None:
        cell, node = self.roots[obj], self.abs_roots[obj]
        if cell is not None and node is not None:
            self.mem[cell][field] = self.roots[src]
            self.abs_mem[node][field] = self.abs_roots[src]

    @rule(dst=ROOT, obj=ROOT, field=FIELD)
    def read(self, dst: int, obj: int, field: int) -> None:
        cell, node = self.roots[obj], self.abs_roots[obj]
        if cell is not None and node is not None:
            self.roots[dst] = self.mem[cell][field]
            self.abs_roots[dst] = self.abs_mem[node][field]

    @rule(dst=ROOT)
    def drop(self, dst: int) -> None:
        self.roots[dst] = self.abs_roots[dst] = None

    @rule()
    def step(self) -> None:
        if not self.marking:
            self.marking = True
            self.shade(self.roots)
        elif "gray" in self.color:
            self.scan()
        else:
            self.shade(self.roots)
            while "gray" in self.color:
                self.scan()
            for cell in range(CELLS):
                if self.color[cell] == "white":
                    self.color[cell] = self.to_abs[cell] = None
                elif self.color[cell] == "black":
                    self.color[cell] = "white"
            self.marking = False

    def represents(self, cells: list[Pointer], nodes: list[Pointer]) -> bool:
        return all(
            node is None if cell is None else self.to_abs[cell] == node
            for cell, node in zip(cells, nodes)
        )

    def fields_match(self, cell: int) -> bool:
        node = self.to_abs[cell]
        return node is not None and self.represents(self.mem[cell], self.abs_mem[node])

    @invariant()
    def holds(self) -> None:
        live = [cell for cell in range(CELLS) if self.color[cell]]
        assert (
            self.represents(self.roots, self.abs_roots)
            and all(self.fields_match(c) for c in live)
            and not any(
                self.color[c] == "black" and child is not None and self.color[child] == "white"
                for c in live
                for child in self.mem[c]
            )
        )


budget = settings(
    max_examples=5000, database=None, deadline=None, suppress_health_check=HealthCheck.all()
)
start = time.process_time()
try:
    run_state_machine_as_test(seed(int(sys.argv[1]))(Heap), settings=budget)
except AssertionError:
    print(f"{time.process_time() - start:.2f}")
else:
    sys.exit("the missing barrier was not found")
