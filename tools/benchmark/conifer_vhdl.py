"""conifer's VHDL back end, turned into Verilog by GHDL so that it meets the same flow."""

import json
import re
from importlib.metadata import version
from unittest.mock import patch

from conifer.backends.vhdl import GHDL, set_simulator, writer

from .design import Design, Port, forest_inputs, module
from .forest import Forest, leaves, to_conifer
from .workspace import Workspace, run, scratch

TOP = "conifer"


class WholeNumbers:
    """In place of conifer's converter, which compiles a C++ module only to cast its constants."""

    fractional_bits = 0
    to_int = staticmethod(int)

    def __init__(self, precision: str) -> None:
        self.width = self.integer_bits = int(precision.removeprefix("ap_int<").removesuffix(">"))


patch.object(writer, "FixedPointConverter", WholeNumbers).start()
set_simulator(GHDL)


def padded_leaves(forest: Forest) -> int:
    """The back end fills every tree out to the depth of the deepest."""
    return len(forest.all_trees) << forest.depth


def score_width(forest: Forest) -> int:
    ends = [
        base + sum(extreme(leaves(tree)) for tree in trees)
        for base, trees in zip(forest.bases, forest.trees, strict=True)
        for extreme in (min, max)
    ]
    return 1 + max((~end if end < 0 else end).bit_length() for end in ends)


def mended(verilog: str) -> str:
    """Restores the meaning of VHDL's initial values, which GHDL 2.0 mistranslates in two ways."""
    # A signal with one becomes two processes, which race in a simulator.
    verilog = re.sub(r"always @\*\s+(.*;) // \(isignal\)\s+initial\s+.*;", r"assign \1", verilog)
    # The zero that pads an odd number of terms in the adder tree is left floating.
    return verilog.replace("'bZ", "'b0")


def write(forest: Forest, workspace: Workspace) -> Design:
    # Inputs and scores share one signed type, and a threshold may lie just past the last input.
    width = max(max(forest.widths) + 2, score_width(forest))
    model = json.dumps(to_conifer(forest))

    def verilog() -> str:
        with scratch() as folder:
            config = writer.auto_config() | {"OutputDir": folder, "Precision": f"ap_int<{width}>"}
            writer.make_model(json.loads(model), config).write()
            units = ["Constants", "Split", "Types", "Tree", "AddReduce"]
            units += [f"Arrays{i}" for i in range(len(forest.trees))] + ["BDT", "BDTTop"]
            files = [f"firmware/{unit}.vhd" for unit in units]
            options = ["--std=08", "--out=verilog"]
            return run("ghdl", "--synth", *options, *files, "-e", "BDTTop", cwd=folder)

    key = [version("conifer"), run("ghdl", "--version"), str(width), model]
    core = mended(workspace.remember("conifer", key, verilog))

    # The wrapper ties off the spare bits and leaves the valid flags open, so synthesis drops both.
    inputs = forest_inputs(forest)
    outputs = [Port(f"y{i}", score_width(forest), is_signed=True) for i in range(len(forest.trees))]
    features = ", ".join(f"{width - port.width}'d0, {port.name}" for port in inputs)
    body = [
        f"wire [{width * len(outputs) - 1}:0] y;",
        f"BDTTop core (.clk(clk), .X({{{features}}}), .X_vld(1'b1), .y(y), .y_vld());",
        *(f"assign {p.name} = y[{i * width} +: {p.width}];" for i, p in enumerate(outputs[::-1])),
    ]
    sources = {"core.v": core, f"{TOP}.v": module(TOP, inputs, outputs, body)}
    # The base score is one more term of the adder tree.
    latency = forest.depth + 3 + len(forest.trees[0]).bit_length()
    return Design(TOP, sources, inputs, outputs, latency)
