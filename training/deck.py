"""Hard-sample mining."""

from random import Random

import numpy as np

from arrowoutd.vision.picture import Array


class Deck:
    """Draws the samples that the network got wrong more often than those it has mastered."""

    def __init__(self, count: int, rng: Random, least: float = 0.3, most: float = 2.5) -> None:
        """A sample's share is bounded, as unreadable samples stay hard and must not crowd out the rest."""
        self.least, self.most = least, most
        self.shares = np.full(count, most, np.float32)
        self.rng, self.usual_loss = np.random.default_rng(rng.getrandbits(32)), 1.0
        self.drawn = np.zeros(0, int)

    def draw(self, size: int) -> Array:
        tried = self.rng.integers(len(self.shares), size=16 * size)
        self.drawn = self.rng.choice(tried, size, False, self.shares[tried] / self.shares[tried].sum())
        return self.drawn

    def mark(self, losses: Array) -> None:
        """With the losses of the samples drawn last."""
        self.usual_loss += 0.01 * (float(losses.mean()) - self.usual_loss)
        self.shares[self.drawn] = np.clip(1.5 * losses / self.usual_loss, self.least, self.most)
