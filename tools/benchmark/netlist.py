"""LUT sites, clock period and latency of a netlist of 7-series cells."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import TypedDict

from .workspace import BenchmarkError

Net = int
Bit = Net | str  # Yosys spells a constant as a string
Pins = dict[str, list[Bit]]

LUTS = {"INV", *(f"LUT{inputs}" for inputs in range(1, 7))}
REGISTERS = {"FDRE", "FDSE", "FDCE", "FDPE"}


class Netlist(TypedDict):
    cells: list[tuple[str, Pins]]
    outputs: list[Bit]


@dataclass(frozen=True)
class Delays:
    """A device's table, in picoseconds."""

    clock_to_q: float
    setup: float
    lut: float
    route: float
    route_per_doubling: float
    carry_enter: float
    carry_per_bit: float
    carry_leave: float


def nets(bits: Iterable[Bit]) -> list[Net]:
    return [bit for bit in bits if isinstance(bit, Net)]


def nets_on(pins: Pins, *, but: tuple[str, ...]) -> list[Net]:
    return nets(bit for name, bits in pins.items() if name not in but for bit in bits)


def lut_inputs(netlist: Netlist) -> dict[Bit, set[Net]]:
    """By the net that each LUT drives."""
    cells = netlist["cells"]
    return {pins["O"][0]: set(nets_on(pins, but=("O",))) for kind, pins in cells if kind in LUTS}


def lut_sites(netlist: Netlist, shared_inputs: int) -> int:
    """Packs greedily. Two LUTs share a site if they have an input in common and few in all."""
    unplaced = lut_inputs(netlist)
    readers = defaultdict(list)
    for lut, inputs in unplaced.items():
        for net in inputs:
            readers[net].append(lut)

    def fits(lut: Bit, beside: set[Net]) -> bool:
        return lut in unplaced and len(unplaced[lut] | beside) <= shared_inputs

    def fill(site: set[Net]) -> None:
        if guests := [lut for net in site for lut in readers[net] if fits(lut, site)]:
            del unplaced[max(guests, key=lambda g: (len(unplaced[g] & site), len(unplaced[g]), g))]

    # Each bit of a chain owns the site that feeds its select, even if that only passes a wire on.
    carry_bits = [
        bit
        for kind, pins in netlist["cells"]
        if kind == "CARRY4"
        for bit in zip(pins["S"], pins["DI"], strict=True)
        if nets(bit)
    ]
    half_full = []
    for select, generate in carry_bits:
        site = unplaced.pop(select, set(nets([select])))
        if fits(generate, site):
            del unplaced[generate]
        else:
            half_full.append(site)
    for site in half_full:
        fill(site)

    sites = len(carry_bits)
    for lut in sorted(unplaced, key=lambda lut: (-len(unplaced[lut]), lut)):
        if lut in unplaced:
            sites += 1
            fill(unplaced.pop(lut))
    return sites


class Wiring(Enum):
    DEDICATED = auto()
    ROUTED = auto()
    ROUTED_THROUGH_LUT = auto()


@dataclass(frozen=True)
class Arc:
    source: Net
    delay: float
    wiring: Wiring


class Timing:
    """The longest paths, with the design's inputs and outputs taken as registers."""

    def __init__(self, netlist: Netlist, delays: Delays) -> None:
        self._delays = delays
        self._outputs = nets(netlist["outputs"])
        self._luts = lut_inputs(netlist)
        self._logic: dict[Bit, list[Arc]] = {
            lut: [Arc(net, delays.lut, Wiring.ROUTED) for net in inputs]
            for lut, inputs in self._luts.items()
        }
        self._registers: dict[Bit, list[Net]] = {}
        self._controls: set[Net] = set()
        self._spare_nets = count(-1, -1)
        for kind, pins in netlist["cells"]:
            if kind == "CARRY4":
                self._add_chain(pins)
            elif kind in REGISTERS:
                self._registers[pins["Q"][0]] = nets_on(pins, but=("C", "Q"))
                self._controls.update(nets_on(pins, but=("C", "Q", "D")))
            elif kind not in LUTS:
                raise BenchmarkError(f"the delay table has no entry for the cell {kind}")

        self._sources = {net: [arc.source for arc in arcs] for net, arcs in self._logic.items()}
        self._sources |= self._registers
        try:
            self._order = list(TopologicalSorter[Bit](self._sources).static_order())
        except CycleError as error:
            raise BenchmarkError("a design with feedback has no latency to measure") from error

    def _add_chain(self, pins: Pins) -> None:
        delays = self._delays

        def entering(bit: Bit) -> list[Arc]:
            wiring = Wiring.DEDICATED if bit in self._luts else Wiring.ROUTED_THROUGH_LUT
            return [Arc(net, delays.carry_enter, wiring) for net in nets([bit])]

        def rippling(bits: list[Bit]) -> list[Arc]:
            return [Arc(net, delays.carry_per_bit, Wiring.DEDICATED) for net in nets(bits)]

        carry = rippling(pins.get("CI", []))
        carry += [Arc(n, delays.carry_enter, Wiring.ROUTED) for n in nets(pins.get("CYINIT", []))]
        for i, carry_out in enumerate(pins.get("CO") or [next(self._spare_nets) for _ in range(4)]):
            into_sum = carry + entering(pins["S"][i])
            if pins.get("O"):
                leaving = [Arc(arc.source, delays.carry_leave, arc.wiring) for arc in into_sum]
                self._logic[pins["O"][i]] = leaving
            self._logic[carry_out] = into_sum + entering(pins["DI"][i])
            carry = rippling([carry_out])

    def period_ps(self) -> float:
        delays = self._delays
        fan_out = Counter(net for sources in self._sources.values() for net in sources)
        ready: dict[Bit, float] = {}

        def through(arc: Arc) -> float:
            time = ready.get(arc.source, delays.clock_to_q) + arc.delay
            if arc.wiring is Wiring.DEDICATED:
                return time
            doublings = math.log2(max(fan_out[arc.source], 1))
            time += delays.route + delays.route_per_doubling * doublings
            return time + (delays.lut if arc.wiring is Wiring.ROUTED_THROUGH_LUT else 0)

        for net in self._order:
            if net in self._logic:
                ready[net] = max(map(through, self._logic[net]), default=0)

        captures = Counter(net for sources in self._registers.values() for net in sources)

        def ending(net: Net) -> Arc:
            """A register sits in the slice of the logic that feeds its data pin and no other's."""
            is_beside = net in self._logic and captures[net] <= 1 and net not in self._controls
            return Arc(net, delays.setup, Wiring.DEDICATED if is_beside else Wiring.ROUTED)

        ends = [*captures, *self._outputs]
        return max((through(ending(n)) for n in ends), default=delays.clock_to_q + delays.setup)

    def cycles(self) -> int:
        """Logic after the last register counts as a cycle."""
        passed: dict[Bit, int] = {}
        for net in self._order:
            before = max((passed[source] for source in self._sources.get(net, [])), default=0)
            passed[net] = before + (net in self._registers)
        return max(
            (passed.get(net, 0) + (net not in self._registers) for net in self._outputs), default=1
        )
