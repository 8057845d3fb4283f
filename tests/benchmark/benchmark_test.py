"""The parts of tools/benchmark that need neither its environment nor Yosys."""

import json
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from benchmark import plain_verilog
from benchmark.design import check
from benchmark.figures import Figures
from benchmark.forest import Forest, Split, from_conifer, to_conifer
from benchmark.netlist import Delays, Timing, lut_sites
from benchmark.workspace import BenchmarkError, Workspace

DELAYS = Delays(260, 50, 50, 300, 60, 200, 14, 150)
FOREST = Forest(
    widths=[3, 8],
    bases=[-7, 2],
    trees=[
        [Split(0, 3, -4, Split(1, 200, 9, 1)), 5, Split(1, 256, 2, 30)],
        [Split(1, 17, 0, 6), Split(0, 0, 8, -8), Split(0, 3, 1, -1)],
    ],
)


def lut(output, *inputs):
    return f"LUT{len(inputs)}", {"O": [output]} | {f"I{i}": [n] for i, n in enumerate(inputs)}


def register(output, data):
    return "FDRE", {"C": [99], "CE": ["1"], "R": ["0"], "D": [data], "Q": [output]}


class Measuring(unittest.TestCase):
    def test_luts_share_a_site_if_they_have_a_common_input_and_five_in_all(self):
        for inputs, sites in (((3, 4, 5), 1), ((3, 4, 5, 6), 2), ((4, 5), 2)):
            netlist = {"cells": [lut(10, 1, 2, 3), lut(11, *inputs)], "outputs": [10, 11]}
            self.assertEqual(lut_sites(netlist, 5), sites)

    def test_a_carry_chain_takes_sites_and_time(self):
        chain = {
            "CYINIT": ["0"],
            "S": [10, 3, "0", "0"],
            "DI": [1, "0", "0", "0"],
            "O": [20, 21, 22, 23],
        }
        netlist = {"cells": [lut(10, 1, 2), ("CARRY4", chain)], "outputs": [22]}
        self.assertEqual(lut_sites(netlist, 5), 2)
        to_select = 260 + (300 + 60) + 50  # net 1 has two loads
        self.assertEqual(Timing(netlist, DELAYS).period_ps(), to_select + 200 + 14 + 150 + 50)

    def test_logic_after_the_last_register_is_a_cycle(self):
        cells = [lut(10, 1, 2), register(11, 10), lut(12, 11, 3)]
        self.assertEqual(Timing({"cells": cells, "outputs": [11]}, DELAYS).cycles(), 1)
        self.assertEqual(Timing({"cells": cells, "outputs": [12]}, DELAYS).cycles(), 2)


class Peers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.workspace = Workspace(Path(folder.name))

    def test_a_forest_survives_conifers_format(self):
        self.assertEqual(from_conifer(json.dumps(to_conifer(FOREST)), FOREST.widths), FOREST)

    def test_plain_verilog_is_right_wherever_its_registers_are(self):
        for cycles in range(1, 5):
            for registered in plain_verilog.placements(FOREST, cycles):
                check(plain_verilog.write(FOREST, registered), FOREST, self.workspace)

    def test_a_wrong_score_or_latency_is_caught(self):
        design = plain_verilog.write(FOREST, (2,))
        with self.assertRaisesRegex(BenchmarkError, "for the inputs"):
            check(design, replace(FOREST, bases=[-7, 3]), self.workspace)
        with self.assertRaisesRegex(BenchmarkError, "for the inputs"):
            check(replace(design, latency=3), FOREST, self.workspace)

    def test_the_search_ends_when_the_fastest_clock_is_met(self):
        found = plain_verilog.explore(
            FOREST, [160, 320], lambda design: Figures(10, design.latency, 9 / design.latency)
        )
        self.assertEqual([figures.cycles for figures in found], [1, 2, 3])


if __name__ == "__main__":
    unittest.main()
