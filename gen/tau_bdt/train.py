#!/usr/bin/env python3
"""Trains the tau trigger's forest on toy events and writes it in conifer's format.

The features are whatever the config's signal `feature` computes, so new sums need no edit here.
The events are a cartoon of a calorimeter: good enough to exercise the firmware, not for physics.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import roc_auc_score

Counts = NDArray[np.int64]
Reals = NDArray[np.float64]

HERE = Path(__file__).resolve().parent
TREES = 32
DEPTH = 2
MAX_SCORE = 2**10 - 1
MAX_CELL = 2**16 - 1
COUNTS_PER_GEV = 40
WINDOW = 0.3  # three towers, in both eta and phi
PHI_CELLS = 3
LEAF = -2  # in the `feature` lists of both scikit-learn and conifer
PARAMETERS = [
    *(f"{name}_{i}" for name in ("bdt_cut", "frac_factor") for i in range(3)),
    "et_min",
    "frac_et_max",
]


@dataclass(frozen=True)
class Layer:
    name: str
    eta_cells: int
    photon_share: float  # of a shower's energy, on average
    hadron_share: float
    shower_width: float
    pile_up_gev: float  # in a cell, on average


LAYERS = (
    Layer("ps", 3, 0.06, 0.02, 0.010, 0.15),
    Layer("em1", 12, 0.28, 0.08, 0.010, 0.05),
    Layer("em2", 12, 0.63, 0.30, 0.018, 0.08),
    Layer("em3", 3, 0.02, 0.10, 0.025, 0.05),
    Layer("had", 3, 0.01, 0.50, 0.045, 0.15),
)


@dataclass(frozen=True)
class Source:
    particles: int
    spread: float  # of the particles about the axis, at 20 GeV
    photon_chance: float
    mean_gev: float  # above the least energy


TAU = Source(particles=3, spread=0.035, photon_chance=0.45, mean_gev=18)
JET = Source(particles=7, spread=0.065, photon_chance=0.30, mean_gev=12)


def share_by_cell(positions: Reals, cells: int, width: float) -> Reals:
    """How showers with a logistic profile divide among the cells of one axis."""
    edges = np.linspace(-WINDOW / 2, WINDOW / 2, cells + 1)
    return np.diff(np.tanh((edges - positions[..., np.newaxis]) / width)) / 2


def simulate(source: Source, events: int, rng: np.random.Generator) -> Counts:
    """One row for each event, with the cells in the order of `cell_names`."""
    shape = (events, source.particles)
    total_gev = 6 + rng.exponential(source.mean_gev, (events, 1))
    particle_gev = total_gev * rng.dirichlet(np.ones(source.particles), events)
    axis = rng.uniform(-WINDOW / 6, WINDOW / 6, (2, events, 1))
    eta, phi = axis + source.spread * np.sqrt(20 / total_gev) * rng.normal(size=(2, *shape))
    is_photon = rng.random(shape) < source.photon_chance

    layers = []
    for layer in LAYERS:
        share = np.where(is_photon, layer.photon_share, layer.hadron_share)
        gev = np.einsum(
            "ep,eph,epf->ehf",
            particle_gev * rng.gamma(3, share / 3),
            share_by_cell(eta, layer.eta_cells, layer.shower_width),
            share_by_cell(phi, PHI_CELLS, layer.shower_width),
        )
        layers.append((gev + rng.exponential(layer.pile_up_gev, gev.shape)).reshape(events, -1))
    counts: Counts = np.minimum(np.hstack(layers) * COUNTS_PER_GEV, MAX_CELL).astype(np.int64)
    return counts


def cell_names() -> list[str]:
    return [
        f"{layer.name}_{eta}_{phi}"
        for layer in LAYERS
        for eta in range(layer.eta_cells)
        for phi in range(PHI_CELLS)
    ]


def compute_features(cells: Counts, rtlgen: Path, config: Path) -> Reals:
    """Runs the config's own software model, with the features as extra outputs."""
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder) / "events.csv"
        rows = np.pad(cells, ((0, 0), (0, len(PARAMETERS))))
        header = ",".join(cell_names() + PARAMETERS)
        np.savetxt(inputs, rows, fmt="%d", delimiter=",", header=header, comments="")
        command = [str(rtlgen), "predict", "--config", str(config), "--inputs", str(inputs)]
        # The old forest may take other features, so the design must not call it.
        command += ["--set", 'signals.bdt_score="0"', "--set", 'outputs.training="feature"']
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"error: rtlgen could not compute the signal 'feature' of {config}")
    table = io.StringIO(result.stdout)
    names = table.readline().strip().split(",")
    columns = [i for i, name in enumerate(names) if name.startswith("training_")]
    return np.loadtxt(table, delimiter=",", usecols=columns, ndmin=2)


def whole_leaves(trees: list[Any]) -> list[Counts]:
    """Shifts and scales the leaves, so that none is negative and no sum passes MAX_SCORE."""
    shifted = []
    for tree in trees:
        is_leaf = tree.feature == LEAF
        values = tree.value.ravel()
        shifted.append(np.where(is_leaf, values - values[is_leaf].min(), 0))
    # Rounding can add half a count to each tree.
    scale = (MAX_SCORE - len(trees) / 2) / sum(values.max() for values in shifted)
    return [np.rint(values * scale).astype(np.int64) for values in shifted]


def conifer_json(trees: list[Any], leaves: list[Counts], feature_count: int) -> str:
    header = {
        "n_classes": 2,
        "n_features": feature_count,
        "n_trees": len(trees),
        "max_depth": DEPTH,
        "init_predict": [0],
        "norm": 1,
        "library": "sklearn",
        "splitting_convention": "<=",
        # Floating-point types cast nothing, so a feature of any width is compared exactly.
        "config": {
            "backend": "cpp",
            "project_name": "tau_bdt",
            "output_dir": "tau_bdt",
            "precision": "double",
        },
    }
    rounds = [
        [
            {
                "feature": tree.feature.tolist(),
                "threshold": tree.threshold.tolist(),
                "children_left": tree.children_left.tolist(),
                "children_right": tree.children_right.tolist(),
                "value": values.tolist(),
                "weight": (tree.feature[:, None] == np.arange(feature_count)).astype(int).tolist(),
            }
        ]
        for tree, values in zip(trees, leaves, strict=True)
    ]
    # One tree to a line, so that a retraining reads well as a diff.
    settings = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in header.items())
    lines = ",\n".join("    " + json.dumps(entry, separators=(",", ":")) for entry in rounds)
    return f'{{\n{settings}  "trees": [\n{lines}\n  ]\n}}\n'


def train(features: Reals, is_tau: NDArray[np.bool_], seed: int) -> tuple[str, float]:
    """Fits the even events. Returns the file, and its area under the ROC curve on the odd ones."""
    booster = GradientBoostingClassifier(
        n_estimators=TREES, max_depth=DEPTH, learning_rate=0.4, random_state=seed
    ).fit(features[::2], is_tau[::2])
    estimators = booster.estimators_.ravel()
    trees = [estimator.tree_ for estimator in estimators]
    leaves = whole_leaves(trees)
    scores = sum(
        values[estimator.apply(features[1::2])]
        for estimator, values in zip(estimators, leaves, strict=True)
    )
    return conifer_json(trees, leaves, features.shape[1]), roc_auc_score(is_tau[1::2], scores)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=HERE / "tau_bdt.toml")
    parser.add_argument("--out", type=Path, help="default: forest.json beside the config")
    parser.add_argument("--rtlgen", type=Path, default=HERE.parents[1] / "build" / "rtlgen")
    parser.add_argument("--events", type=int, default=20_000, help="of taus, and again of jets")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    arguments.out = arguments.out or arguments.config.with_name("forest.json")
    if not 10 <= arguments.events <= 1_000_000:
        parser.error("--events must be from 10 to 1000000")
    if not 0 <= arguments.seed < 2**32:
        parser.error("--seed must be from 0 to 2^32 - 1")
    if not arguments.rtlgen.is_file():
        parser.error(f"{arguments.rtlgen} is missing; build it with tools/demo, or give --rtlgen")
    if not arguments.out.parent.is_dir() or arguments.out.is_dir():
        parser.error(f"--out must name a file in a folder that exists, not {arguments.out}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    rng = np.random.default_rng(arguments.seed)
    cells = np.vstack([simulate(source, arguments.events, rng) for source in (TAU, JET)])
    is_tau = np.repeat([True, False], arguments.events)
    features = compute_features(cells, arguments.rtlgen.resolve(), arguments.config)
    forest, area = train(features, is_tau, arguments.seed)

    partial = arguments.out.with_name(arguments.out.name + ".partial")
    partial.write_text(forest)
    partial.replace(arguments.out)
    print(f"{arguments.out}: {TREES} trees on {features.shape[1]} features")
    print(f"area under the ROC curve, on toy events kept out of training: {area:.3f}")


if __name__ == "__main__":
    main()
