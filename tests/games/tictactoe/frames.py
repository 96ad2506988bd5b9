"""Rendered frames of one board in one room, as a fixed camera sends them."""

import cv2

from training.tictactoe import boards, scenes
from training.tictactoe.sheet import Dice


def sheet_of(rows, family=boards.disc_board, seed=5):
    return family(Dice(seed), scenes.SHEET_PITCH, boards.Layout(rows.replace("/", "")))


def frame_of(sheet, size=(640, 480), share=0.45, **pose):
    return scenes.photograph(sheet, Dice(0), size, share=share, **pose)


def png(rows, turn=0):
    return cv2.imencode(".png", frame_of(sheet_of(rows), (320, 240), turn=turn).pixels)[1].tobytes()
