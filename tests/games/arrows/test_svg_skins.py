"""The SVG renderer's labels must be true, or every score taken on its pictures is worthless."""

import random

import cv2
import numpy as np

from arrowoutd import solve_board
from tests.games.arrows.svg_skins import photograph, random_shot


def test_every_labelled_board_can_be_cleared():
    for seed in range(40):
        label = random_shot(random.Random(seed), "whole").label
        arrows = [{"dir": arrow["dir"], "cells": arrow["cells"]} for arrow in label["arrows"]]
        assert solve_board("arrows", {"arrows": arrows, "walls": label["walls"]}).status == "solved"


def test_labelled_heads_lie_on_the_drawn_snakes(browser):
    shots = (random_shot(random.Random(seed), "whole") for seed in range(12))
    tab = browser.new_page()
    for shot in [shot for shot in shots if "thin" in shot.label["skin"]][:3]:
        grey = cv2.imdecode(np.frombuffer(photograph(tab, shot), np.uint8), cv2.IMREAD_GRAYSCALE).astype(int)
        heads = np.array([arrow["head"] for arrow in shot.label["arrows"]])
        x, y = heads.round().astype(int).T
        u, v = (heads + shot.label["pitch"] / 2).round().astype(int).T
        assert np.median(abs(grey[y, x] - grey[v, u])) > 40
    tab.close()
