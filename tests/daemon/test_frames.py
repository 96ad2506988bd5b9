"""Tic-tac-toe frames are compared with the one dropped before, whichever worker is quicker."""

import json
import time

from tests.daemon.harness import board, drop, result_of

GAME = [".........", "....X....", "O...X....", "O.X.X....", "O.X.X.O..", "O.XXX.O.."]


def frame(position, note=""):
    rows = [position[start : start + 3] for start in (0, 3, 6)]
    return (json.dumps({"game": "tictactoe", "board": {"rows": rows}}) + f"\n# {note}").encode()


def change_in(path):
    return result_of(path, "solved").solution["change"]


def test_each_drop_follows_the_one_before_in_its_own_folder(start, folder, configure):
    configure(games=["tictactoe"], watch={"workers": 2})
    (folder / "other").mkdir()
    old = [drop(folder / f"old{number}.board.yaml", frame(GAME[number])) for number in (1, 2)]
    daemon = start(folder, wait="Ready").says(": solved", 2)
    paths = []
    for number, position in enumerate(GAME):
        # The names run backwards, the first frame is slow, and other drops come between.
        paths.append(drop(folder / f"{9 - number}.board.yaml", frame(position, "slow" * (number == 0))))
        drop(folder / f"between{number}.board.yaml", board())
        drop(folder / f"other/{number}.board.yaml", frame(GAME[0]))
        time.sleep(0.02)  # so that the files' times show their order too
    assert [change_in(path) for path in (*old, paths[0])] == [None] * 3
    assert [[step["target"] for step in change_in(path)["played"]] for path in paths[1:]] == [
        [5],
        [1],
        [3],
        [7],
        [4],
    ]
    daemon.says(": solved", 2 + 3 * len(GAME))


def test_a_frame_that_is_too_old_is_not_followed(start, folder, configure):
    configure(games=["tictactoe"], watch={"follow_s": 0})
    start(folder, wait="Ready")
    for number in (1, 2):
        assert change_in(drop(folder / f"{number}.board.yaml", frame(GAME[number]))) is None
