"""A forest on unsigned whole inputs with whole leaves: the function every generator must build."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

LEAF = -2  # in conifer's list of features


@dataclass(frozen=True)
class Split:
    feature: int
    bound: int
    below: Node  # taken when the feature is less than the bound
    rest: Node


Node = Split | int
Row = list[int]


def leaves(node: Node) -> list[int]:
    return leaves(node.below) + leaves(node.rest) if isinstance(node, Split) else [node]


def depth(node: Node) -> int:
    return 1 + max(depth(node.below), depth(node.rest)) if isinstance(node, Split) else 0


def walk(node: Node, row: Sequence[int]) -> int:
    while isinstance(node, Split):
        node = node.below if row[node.feature] < node.bound else node.rest
    return node


def boxes(node: Node, box: list[range]) -> Iterator[list[range]]:
    """For each leaf that can be reached from `box`, the inputs that reach it."""
    if not isinstance(node, Split):
        yield box
        return
    span = box[node.feature]
    for child, part in (
        (node.below, range(span.start, min(span.stop, node.bound))),
        (node.rest, range(max(span.start, node.bound), span.stop)),
    ):
        if part:
            yield from boxes(child, [*box[: node.feature], part, *box[node.feature + 1 :]])


@dataclass(frozen=True)
class Forest:
    widths: list[int]  # of each feature
    bases: list[int]  # of each output
    trees: list[list[Node]]  # of each output

    @property
    def all_trees(self) -> list[Node]:
        return [tree for trees in self.trees for tree in trees]

    @property
    def depth(self) -> int:
        return max(map(depth, self.all_trees))

    def scores(self, row: Sequence[int]) -> Row:
        return [
            base + sum(walk(tree, row) for tree in trees)
            for base, trees in zip(self.bases, self.trees, strict=True)
        ]

    def telling_rows(self, limit: int) -> list[Row]:
        """A row for every leaf, or for `limit` of them. Most values lie next to a threshold."""
        chance = random.Random(1)
        everything = [range(2**width) for width in self.widths]
        reached = [box for tree in self.all_trees for box in boxes(tree, everything)]
        return [
            [chance.choice((span[0], span[-1], chance.choice(span))) for span in box]
            for box in chance.sample(reached, min(limit, len(reached)))
        ]

    def describe(self) -> str:
        low, high = min(self.widths), max(self.widths)
        bits = str(low) if low == high else f"{low} to {high}"
        classes = f", {len(self.trees)} classes" if len(self.trees) > 1 else ""
        return (
            f"{len(self.all_trees):,} trees of depth {self.depth}, "
            f"{sum(len(leaves(tree)) for tree in self.all_trees):,} leaves, "
            f"{len(self.widths)} inputs of {bits} bits{classes}"
        )


def to_conifer(forest: Forest) -> dict[str, Any]:
    def lists(root: Node) -> dict[str, list[Any]]:
        nodes, left = [root], []
        for node in nodes:  # grows as it is read, so the nodes come breadth first
            left.append(len(nodes) if isinstance(node, Split) else -1)
            nodes += [node.below, node.rest] if isinstance(node, Split) else []
        features = [node.feature if isinstance(node, Split) else LEAF for node in nodes]
        return {
            "feature": features,
            "threshold": [node.bound if isinstance(node, Split) else 0 for node in nodes],
            "value": [0 if isinstance(node, Split) else node for node in nodes],
            "children_left": left,
            "children_right": [child + 1 if child > 0 else -1 for child in left],
            "weight": [[int(i == used) for i in range(len(forest.widths))] for used in features],
        }

    return {
        "n_classes": max(2, len(forest.trees)),
        "n_features": len(forest.widths),
        "n_trees": len(forest.trees[0]),
        "max_depth": forest.depth,
        "init_predict": forest.bases,
        "norm": 1,
        "library": "xgboost",
        "splitting_convention": "<",
        # Floating-point types cast nothing, so the config alone gives the inputs' widths.
        "config": {"backend": "cpp", "project_name": "f", "output_dir": "f", "precision": "double"},
        "trees": [list(map(lists, trees)) for trees in zip(*forest.trees, strict=True)],
    }


def from_conifer(text: str, widths: list[int]) -> Forest | None:
    """The forest in a file that rtlgen has accepted, or None if its scores are not whole."""
    model = json.loads(text)
    is_strict = model.get("splitting_convention") == "<"

    def read(tree: dict[str, list[Any]], index: int) -> Node:
        if tree["children_left"][index] < 0:
            return int(tree["value"][index])
        threshold = tree["threshold"][index]
        return Split(
            tree["feature"][index],
            math.ceil(threshold) if is_strict else math.floor(threshold) + 1,
            read(tree, tree["children_left"][index]),
            read(tree, tree["children_right"][index]),
        )

    outputs = list(zip(*model["trees"], strict=True))
    bases = model["init_predict"][: len(outputs)]
    values = [
        value
        for trees in outputs
        for tree in trees
        for value, child in zip(tree["value"], tree["children_left"], strict=True)
        if child < 0
    ]
    if model["norm"] != 1 or any(value != int(value) for value in bases + values):
        return None
    return Forest(widths, list(map(int, bases)), [[read(t, 0) for t in ts] for ts in outputs])
