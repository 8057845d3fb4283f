"""Trains forests on seeded toy events, and rounds their leaves to whole numbers."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from .forest import Forest, Node, Split

Counts = NDArray[np.int64]
Reals = NDArray[np.float64]


@dataclass(frozen=True)
class Events:
    widths: list[int]
    features: Counts
    targets: Reals  # a column for each class


def toy_events(widths: list[int], seed: int, classes: int = 1, count: int = 20_000) -> Events:
    """Correlated features, half with long tails, and noisy targets that mix them in pairs."""
    rng = np.random.default_rng(seed)
    inputs = len(widths)
    hidden = rng.normal(size=(count, inputs)) + 0.5 * rng.normal(size=(count, 1))
    shaped = np.where(np.arange(inputs) % 2, np.exp(0.6 * hidden), hidden)
    low, high = np.quantile(shaped, [0.002, 0.998], axis=0)
    steps = 2 ** np.array(widths)
    features = np.clip((shaped - low) / (high - low) * steps, 0, steps - 1).astype(np.int64)

    targets = 0.3 * rng.normal(size=(count, classes))
    for _ in range(2 * inputs):
        first, second = hidden[:, rng.choice(inputs, 2, replace=False)].T
        effect = np.tanh(first + rng.normal()) * (rng.normal() + np.sin(second + rng.normal()))
        targets += np.outer(effect, rng.normal(size=classes)) / math.sqrt(inputs)
    return Events(widths, features, targets - np.median(targets, axis=0))


@dataclass(frozen=True)
class RealTree:
    """A tree as the training libraries list it. A leaf has a negative left child."""

    left: Sequence[int]
    right: Sequence[int]
    feature: Sequence[int]
    bound: Sequence[float]
    value: Sequence[float]

    def largest_leaf(self) -> float:
        return max(abs(v) for v, left in zip(self.value, self.left, strict=True) if left < 0)

    def rounded(self, scale: float, index: int = 0) -> Node:
        if self.left[index] < 0:
            return round(self.value[index] * scale)
        below, rest = self.rounded(scale, self.left[index]), self.rounded(scale, self.right[index])
        return Split(self.feature[index], math.ceil(self.bound[index]), below, rest)


def rounded(events: Events, trees: list[RealTree], largest_leaf: int) -> Forest:
    """The trees take the classes in turn."""
    scale = largest_leaf / max(tree.largest_leaf() for tree in trees)
    classes = events.targets.shape[1]
    whole = [tree.rounded(scale) for tree in trees]
    return Forest(events.widths, [0] * classes, [whole[i::classes] for i in range(classes)])


def boosted(
    events: Events, rounds: int, largest_leaf: int, *, classify: bool = True, **settings: Any
) -> Forest:
    """`settings` are XGBoost's."""
    classes = events.targets.shape[1]
    labels = events.targets[:, 0]
    if classes > 1:
        labels = events.targets.argmax(axis=1)
        settings |= {"objective": "multi:softprob", "num_class": classes}
    elif classify:
        labels = (labels > 0).astype(np.float64)
        settings |= {"objective": "binary:logistic"}
    data = xgboost.DMatrix(events.features, labels, nthread=1)
    booster = xgboost.train({"nthread": 1, "eta": 0.2} | settings, data, rounds)
    saved = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
    # XGBoost keeps a leaf's value in the list of thresholds.
    keys = [
        "left_children",
        "right_children",
        "split_indices",
        "split_conditions",
        "split_conditions",
    ]
    trees = [RealTree(*(tree[key] for key in keys)) for tree in saved["trees"]]
    return rounded(events, trees, largest_leaf)


def bagged(events: Events, largest_leaf: int, **settings: Any) -> Forest:
    """`settings` are those of scikit-learn's random forest."""
    model = RandomForestClassifier(random_state=1, **settings)
    model.fit(events.features, events.targets[:, 0] > 0)
    trees = [
        RealTree(
            tree.children_left.tolist(),
            tree.children_right.tolist(),
            tree.feature.tolist(),
            (np.floor(tree.threshold) + 1).tolist(),
            tree.value[:, 0, 1].tolist(),
        )
        for tree in (estimator.tree_ for estimator in model.estimators_)
    ]
    return rounded(events, trees, largest_leaf)


def oblivious(events: Events, rounds: int, largest_leaf: int, depth: int) -> Forest:
    """Boosts trees that ask one question to a level, as CatBoost's do."""
    quantiles = np.quantile(events.features, np.arange(1, 32) / 32, axis=0).astype(np.int64)
    answers = {
        (feature, int(bound)): events.features[:, feature] >= bound
        for (_, feature), bound in np.ndenumerate(quantiles)
    }
    residual = events.targets[:, 0].copy()

    def means(leaf: Counts) -> Reals:
        totals = np.bincount(leaf, residual, 2**depth)
        return np.asarray(totals / (np.bincount(leaf, minlength=2**depth) + 10))

    def gain(leaf: Counts) -> float:
        return float(means(leaf) @ np.bincount(leaf, residual, 2**depth))

    trees = []
    splits, ends = range(2**depth - 1), [-1] * 2**depth
    for _ in range(rounds):
        leaf = np.zeros(len(residual), np.int64)
        asked: list[tuple[int, int]] = []  # by node, breadth first
        for level in range(depth):
            _, question = max((gain(2 * leaf + answer), q) for q, answer in answers.items())
            leaf = 2 * leaf + answers[question]
            asked += [question] * 2**level
        values = 0.3 * means(leaf)
        residual -= values[leaf]
        trees.append(
            RealTree(
                [2 * node + 1 for node in splits] + ends,
                [2 * node + 2 for node in splits] + ends,
                [feature for feature, _ in asked],
                [bound for _, bound in asked],
                [0.0] * len(splits) + list(values),
            )
        )
    return rounded(events, trees, largest_leaf)
