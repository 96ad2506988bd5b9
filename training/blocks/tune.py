"""Tunes the weights by self-play: `python -m training.blocks.tune` prints them as settings.

Good play loses too seldom to learn from whole games, so this is fitted value iteration. A board's risk
is the exact chance that the next tray ends the game, plus the discounted risk of the boards that the best
play of a few sampled trays leaves. Each pass plays with the latest weights, then fits new ones to that risk.
"""

import argparse
from typing import NamedTuple

import numpy as np
import yaml
from numpy.random import Generator

from arrowoutd.games.blocks.danger import danger
from arrowoutd.games.blocks.pieces import EXPECTED, PIECES
from arrowoutd.games.blocks.search import endings, piece_table, rules_for, stuck_chance
from arrowoutd.games.blocks.settings import Weights
from arrowoutd.vision.picture import Array

NAMES = list(Weights.model_fields)
FIRST_GUESS = {"base": -9, "crowding": 0.1, "edges": 0.05, "outside_big_squares": 0.05}
RULES = rules_for(8, False)
TRAYS = 6
DISCOUNT = 0.85
CARELESS_SHARE = 0.35
"""Of the rounds. Playing these less well brings the tight boards on which games are lost."""


class Experience(NamedTuple):
    features: Array
    stuck: Array
    next_features: Array
    """Shape (boards, TRAYS, features)."""


def tune(seed: int, passes: int, boards: int) -> Weights:
    rng = np.random.default_rng(seed)
    weights, seen = np.array([FIRST_GUESS.get(name, 0.0) for name in NAMES], float), []
    for number in range(passes):
        # The first passes only have to reach sensible play.
        seen.append(_gather(rng, weights, boards if number >= passes - 3 else boards // 5))
        recent = Experience(*map(np.concatenate, zip(*seen[-3:], strict=True)))
        for _ in range(5):
            later = np.exp(np.minimum(recent.next_features @ weights, 0)).mean(axis=1)
            weights = _fit(recent.features, recent.stuck + DISCOUNT * (1 - recent.stuck) * later)
    return Weights(**dict(zip(NAMES, weights.round(4).tolist(), strict=True)))


def _gather(rng: Generator, weights: Array, count: int) -> Experience:
    pieces, trying = piece_table(PIECES, 8), tuple(weights.tolist())
    boards: list[np.uint64] = []
    board, successors = np.uint64(0), []
    while len(boards) < count:
        trays = pieces[rng.choice(len(PIECES), (TRAYS, 3), p=EXPECTED)]
        outcomes = [ends for tray in trays if (ends := endings(board, tray, 3, RULES)[0]).size]
        if not outcomes:
            board = np.uint64(0)
            continue
        dangers = [danger(ends, trying, RULES) for ends in outcomes]
        best = [ends[0, values.argmin()] for ends, values in zip(outcomes, dangers, strict=True)]
        boards.append(board)
        successors.append(np.resize(best, TRAYS))
        board = best[0]
        if rng.random() < CARELESS_SHARE:
            noticed = rng.integers(len(dangers[0]), size=1 + len(dangers[0]) // 20)
            board = outcomes[0][0, noticed[dangers[0][noticed].argmin()]]
    stuck = np.array([stuck_chance(board, pieces, EXPECTED, RULES) for board in boards])
    return Experience(_features(np.array(boards)), stuck, _features(np.array(successors)))


def _features(boards: Array) -> Array:
    """Danger is linear in the weights, so a weight of 1 alone gives its feature."""
    words = np.stack([boards.ravel(), np.zeros_like(boards.ravel())])
    columns = [danger(words, tuple(unit), RULES) for unit in np.eye(len(NAMES)).tolist()]
    return np.stack(columns, axis=1).reshape(*boards.shape, -1)


def _fit(features: Array, risks: Array) -> Array:
    """Tweedie regression with a log link: it fits the mean risk, of safe boards as well as tight ones."""
    weights: Array = np.linalg.lstsq(features, np.log(risks))[0]
    for _ in range(30):
        fitted = np.exp(features @ weights)
        weighted = features * fitted[:, None] ** 0.4
        # Half steps on clipped errors, because a rare board is a thousand times riskier than it looks.
        errors = np.minimum(risks / fitted - 1, 50)
        weights = weights + 0.5 * np.linalg.lstsq(weighted.T @ features, weighted.T @ errors)[0]
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--passes", type=int, default=6)
    parser.add_argument("--boards", type=int, default=25_000, help="played in each of the last three passes")
    weights = tune(**vars(parser.parse_args()))
    print(yaml.safe_dump({"blocks": {"weights": weights.model_dump()}}, sort_keys=False), end="")


if __name__ == "__main__":
    main()
