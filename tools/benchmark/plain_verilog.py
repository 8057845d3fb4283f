"""What a careful engineer would write: shared comparators, a multiplexer per tree, an adder tree.

The logic is a row of steps: compare, select, then each level of adders. Registers follow the last
step and any others that are chosen.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

from .design import Design, Port, forest_inputs, module
from .figures import Figures, allowed_period
from .forest import Forest, Node, Split, leaves

TOP = "plain_verilog"
PLACEMENTS = 3  # tried for one number of cycles, at most
NEAR_MISS = 1.25  # beyond this, moving a register is taken not to save a design


@dataclass(frozen=True)
class Term:
    text: str
    largest: int

    @property
    def width(self) -> int:
        return max(1, self.largest.bit_length())


def splits(node: Node) -> Iterator[Split]:
    if isinstance(node, Split):
        yield node
        yield from splits(node.below)
        yield from splits(node.rest)


def adder_levels(forest: Forest) -> int:
    return (len(forest.trees[0]) - 1).bit_length()


def write(forest: Forest, registered: tuple[int, ...]) -> Design:
    """`registered` counts steps from 1, and leaves out the last."""
    last_step = 2 + adder_levels(forest)
    body: list[str] = []

    def declare(step: int, term: Term) -> Term:
        name = f"s{step}_{len(body)}"
        signal = f"[{term.width - 1}:0] {name}"
        if step in registered or step == last_step:
            body.append(f"reg {signal}; always @(posedge clk) {name} <= {term.text};")
        else:
            body.append(f"wire {signal} = {term.text};")
        return Term(name, term.largest)

    def compare(feature: int, bound: int) -> Term:
        width = forest.widths[feature]
        text = f"x{feature} < {width}'d{bound}" if 0 < bound < 2**width else f"1'b{int(bound > 0)}"
        return declare(1, Term(text, 1))

    questions = {(split.feature, split.bound) for t in forest.all_trees for split in splits(t)}
    answers = {question: compare(*question).text for question in sorted(questions)}

    def select(tree: Node) -> Term:
        """Each tree gives its excess over its least leaf, so that the adders are narrow."""
        least = min(leaves(tree))
        excess = Term("", max(leaves(tree)) - least)

        def choice(node: Node) -> str:
            if not isinstance(node, Split):
                return f"{excess.width}'d{node - least}"
            answer = answers[node.feature, node.bound]
            return f"({answer} ? {choice(node.below)} : {choice(node.rest)})"

        return declare(2, Term(choice(tree), excess.largest))

    def add(step: int, terms: list[Term]) -> Term:
        text = " + ".join(term.text for term in terms)
        return declare(step, Term(text, sum(term.largest for term in terms)))

    outputs = []
    for i, (base, trees) in enumerate(zip(forest.bases, forest.trees, strict=True)):
        terms = list(map(select, trees))
        for step in range(3, last_step + 1):
            terms.sort(key=lambda term: term.largest)  # like with like, and the widest waits
            terms = [add(step, terms[j : j + 2]) for j in range(0, len(terms), 2)]
        offset = base + sum(min(leaves(tree)) for tree in trees)
        outputs.append(Port(f"y{i}", terms[0].width, offset=offset))
        body.append(f"assign y{i} = {terms[0].text};")

    inputs = forest_inputs(forest)
    sources = {f"{TOP}.v": module(TOP, inputs, outputs, body)}
    return Design(TOP, sources, inputs, outputs, latency=len(registered) + 1)


def placements(forest: Forest, cycles: int) -> list[tuple[int, ...]]:
    """The most even first, by a rough guess at each step's delay in ns."""
    most_leaves = max(len(leaves(tree)) for tree in forest.all_trees)
    delays = [0.6 if max(forest.widths) <= 6 else 1.1, 0.25 * math.log2(most_leaves)]
    delays += [0.75] * adder_levels(forest)

    def longest_first(registered: tuple[int, ...]) -> list[float]:
        stages = pairwise((0, *registered, len(delays)))
        return sorted((sum(delays[start:stop]) for start, stop in stages), reverse=True)

    return sorted(combinations(range(1, len(delays)), cycles - 1), key=longest_first)


def explore(
    forest: Forest, clocks_mhz: list[float], measure: Callable[[Design], Figures]
) -> list[Figures]:
    """Adds a cycle at a time, until every clock is met or every step has its registers."""
    found = []
    unmet = list(map(allowed_period, clocks_mhz))
    for cycles in range(1, 3 + adder_levels(forest)):
        fastest = math.inf
        for registered in placements(forest, cycles)[:PLACEMENTS]:
            found.append(measure(write(forest, registered)))
            fastest = min(fastest, found[-1].period_ns)
            unmet = [period for period in unmet if period < fastest]
            if not unmet:
                return found
            if fastest > NEAR_MISS * max(unmet):
                break
    return found
