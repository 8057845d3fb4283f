"""The benchmark's own cases. Each forest is trained on first use and kept as a folder."""

import json
from collections.abc import Callable
from pathlib import Path

from .forest import Forest, from_conifer, to_conifer
from .training import bagged, boosted, oblivious, toy_events
from .workspace import ROOT, Workspace, digest

TAU = ROOT / "gen/tau_bdt"
TAU_TRIGGER = "tau_trigger"


def tau_forest() -> Forest:
    forest = from_conifer((TAU / "forest.json").read_text(), [16] * 10)
    assert forest, "the tau example has whole leaves"
    return forest


def regression(rounds: int, depth: int, **settings: float | str) -> Forest:
    events = toy_events([16] * 8, seed=9)
    return boosted(events, rounds, 127, classify=False, max_depth=depth, **settings)


def deep_regression(rounds: int, eta: float) -> Forest:
    return regression(rounds, 12, grow_policy="lossguide", max_leaves=160, eta=eta, subsample=0.5)


SMALL: dict[str, Callable[[], Forest]] = {
    "stumps": lambda: boosted(toy_events([10] * 12, seed=1), 200, 63, max_depth=1),
    "random_forest": lambda: bagged(
        toy_events([8] * 8, seed=2, count=1000), 15, n_estimators=8, min_samples_leaf=2
    ),
    "leaf_wise": lambda: boosted(
        toy_events([12] * 10, seed=3),
        rounds=25,
        largest_leaf=63,
        classify=False,
        grow_policy="lossguide",
        max_leaves=16,
        max_depth=0,
    ),
    "multiclass": lambda: boosted(toy_events([8] * 16, seed=4, classes=5), 10, 15, max_depth=3),
    "oblivious": lambda: oblivious(toy_events([8] * 8, seed=5, count=5000), 30, 31, depth=5),
    "mixed_widths": lambda: boosted(
        toy_events([1, 1, 2, 3, 5, 8, 10, 12, 16, 18], seed=6), 50, 31, max_depth=3
    ),
    "few_inputs": lambda: boosted(toy_events([5, 5], seed=7), 40, 31, max_depth=4),
    "narrow_100x4": lambda: boosted(toy_events([8] * 4, seed=8), 100, 31, max_depth=4),
    "wide_10x6": lambda: regression(10, 6),
    "tau_forest": tau_forest,
}

# Synthesis of these takes long, so they are only timed unless they are asked for by name.
LARGE: dict[str, Callable[[], Forest]] = {
    "wide_40x6": lambda: regression(40, 6),
    "wide_20x10": lambda: regression(20, 10),
    "wide_100x12": lambda: deep_regression(100, eta=0.1),
    "wide_1000x12": lambda: deep_regression(1000, eta=0.01),
}

COMPARED = [*SMALL, TAU_TRIGGER]
NAMES = [*COMPARED, *LARGE]


def config_of(name: str, workspace: Workspace) -> Path:
    if name == TAU_TRIGGER:
        return TAU / "tau_bdt.toml"
    recipe = [Path(__file__).with_name(f) for f in ("catalogue.py", "training.py", "forest.py")]
    recipe += [Path(__file__).with_name("requirements.txt"), TAU / "forest.json"]
    folder = workspace.folder / "forests" / digest(*(f.read_text() for f in recipe)) / name
    config = folder / "design.toml"
    if not config.exists():
        forest = (SMALL | LARGE)[name]()
        types = json.dumps([f"u{width}" for width in forest.widths])
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.json").write_text(json.dumps(to_conifer(forest), separators=(",", ":")))
        config.write_text(
            f'name = "{name}"\n\n[target]\ndevice = "virtex7-2"\nclock_mhz = 320\n\n'
            f'[models.model]\nfile = "model.json"\ninput_type = {types}\n'
        )
    return config
