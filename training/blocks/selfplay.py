"""Seeded self-play, and the statistics of games too long to play many of."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arrowoutd.games.blocks.bits import Bits
from arrowoutd.games.blocks.pieces import CHANCES, PIECES, Piece
from arrowoutd.games.blocks.search import native
from arrowoutd.games.blocks.settings import Settings
from arrowoutd.games.blocks.solve import Player


class Turn(NamedTuple):
    board: Bits
    tray: list[Piece]
    lost: bool


def self_play(settings: Settings, deal: str, *, seed: int, rounds: int, size: int = 8) -> Iterator[Turn]:
    """Round after round; a lost game is followed by a new one on an empty board."""
    player, board = Player(settings, size, boxes=size == 9), native(0, size)
    for drawn in np.random.default_rng(seed).choice(len(PIECES), (rounds, 3), p=CHANCES[deal]):
        tray = [PIECES[index] for index in drawn]
        moves, after = player.play(board, tray)
        lost = len(moves) < len(tray)
        yield Turn(board, tray, lost)
        board = native(0, size) if lost else after


def mean_interval(rounds: int, losses: int) -> tuple[float, float]:
    """The exact (Garwood) 95% interval of rounds a game, taking losses as a Poisson count."""
    fewest = _rate_with(losses - 1, 0.975) if losses else 0
    return rounds / _rate_with(losses, 0.025), rounds / fewest if fewest else math.inf


def _rate_with(count: int, chance: float) -> float:
    """The Poisson mean that gives at most `count` events with this chance."""
    low, high = 0.0, 2.0 * count + 10
    for _ in range(50):
        mean = (low + high) / 2
        at_most = sum(math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)) for k in range(count + 1))
        low, high = (mean, high) if at_most > chance else (low, mean)
    return low
