"""What a generator hands over, and the simulation that it must pass before it counts."""

from dataclasses import dataclass, field
from pathlib import Path

from .forest import Forest, Row
from .workspace import BenchmarkError, Workspace, run, scratch

ROWS = 500


@dataclass(frozen=True)
class Port:
    name: str
    width: int
    is_signed: bool = False
    offset: int = 0  # of an output: added outside the hardware


@dataclass(frozen=True)
class Design:
    top: str
    sources: dict[str, str]  # Verilog, by file name
    inputs: list[Port]
    outputs: list[Port]
    latency: int
    controls: dict[str, str] = field(default_factory=lambda: {"clk": "clock"})  # port: driver


def forest_inputs(forest: Forest) -> list[Port]:
    return [Port(f"x{i}", width) for i, width in enumerate(forest.widths)]


def module(name: str, inputs: list[Port], outputs: list[Port], body: list[str]) -> str:
    ports = ["input clk"]
    ports += [f"input [{port.width - 1}:0] {port.name}" for port in inputs]
    ports += [f"output [{port.width - 1}:0] {port.name}" for port in outputs]
    return "\n  ".join([f"module {name} ({', '.join(ports)});", *body]) + "\nendmodule\n"


def write_files(files: dict[str, str], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).write_text(text)


def testbench(design: Design, rows: list[Row]) -> str:
    """Gives the design a row in every cycle, and prints its outputs just before each edge."""
    ports = design.inputs + design.outputs
    wiring = design.controls | {port.name: f"dut_{port.name}" for port in ports}
    inputs = ", ".join(wiring[port.name] for port in design.inputs)
    outputs = ", ".join(wiring[port.name] for port in design.outputs)
    width = sum(port.width for port in design.inputs)

    def packed(row: Row) -> str:
        fields = zip(row, design.inputs, strict=True)
        return "".join(f"{value:0{port.width}b}" for value, port in fields)

    return "\n".join(
        [
            "module benchmark_testbench;",
            "reg clock = 0;",
            *(f"reg [{p.width - 1}:0] dut_{p.name};" for p in design.inputs),
            *(
                f"wire {'signed' if p.is_signed else ''} [{p.width - 1}:0] dut_{p.name};"
                for p in design.outputs
            ),
            f"{design.top} dut ({', '.join(f'.{port}({net})' for port, net in wiring.items())});",
            f"task step(input [{width - 1}:0] row); begin",
            f"  {{{inputs}}} = row;",
            f'  #1 $display("{" %0d" * len(design.outputs)}", {outputs});',
            "  clock = 1; #1 clock = 0;",
            "end endtask",
            "initial begin",
            *(f"  step({width}'b{packed(row)});" for row in rows + rows[:1] * design.latency),
            "end endmodule\n",
        ]
    )


def simulate(files: dict[str, str], workspace: Workspace, *plusargs: str) -> list[str]:
    """Runs the `.v` files under Icarus Verilog, and returns the lines that they print."""

    def printed() -> list[str]:
        with scratch() as folder:
            write_files(files, folder)
            sources = [f"./{name}" for name in files if name.endswith(".v")]
            run("iverilog", "-g2012", "-o", "simulation", *sources, cwd=folder)
            return run("vvp", "-n", "simulation", *plusargs, cwd=folder).splitlines()

    return workspace.remember("simulations", [*files.values(), *plusargs], printed)


def check(design: Design, forest: Forest, workspace: Workspace) -> None:
    rows = forest.telling_rows(ROWS)
    files = design.sources | {"benchmark_testbench.v": testbench(design, rows)}
    lines = simulate(files, workspace)[design.latency :]
    if len(lines) != len(rows):
        raise BenchmarkError(f"{design.top} gave {len(lines)} results for {len(rows)} rows")
    for row, line in zip(rows, lines, strict=True):
        scores = zip(forest.scores(row), design.outputs, strict=True)
        expected = [str(score - port.offset) for score, port in scores]
        if line.split() != expected:
            raise BenchmarkError(
                f"{design.top} gives {line.strip()} for the inputs {row}, not {' '.join(expected)}"
            )
