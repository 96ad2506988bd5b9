"""Exact odds on a file of positions: agreement and CPU time, beside ms_toollib where that is installed.

The file is a JSON list of {"board": rows, "mines": total, "probability": rows}.
"""

import argparse
import importlib.util
import json
import time
from pathlib import Path

import numpy as np

import arrowoutd
from arrowoutd.games.mines.field import field_of
from arrowoutd.games.mines.odds import Layouts


def ours(position):
    return Layouts(field_of(position["board"]), 10**6).odds(position["mines"])


def through_api(position):
    return arrowoutd.solve_board("mines", {"rows": position["board"], "mines_left": position["mines"]})


def ms_toollib(position):
    import ms_toollib

    board = [[".12345678_#".index(tile) for tile in row] for row in position["board"]]
    return ms_toollib.cal_probability_onboard(board, position["mines"])


def milliseconds(solver, position, repeats=5):
    started = time.process_time()
    for _ in range(repeats):
        solver(position)
    return 1000 * (time.process_time() - started) / repeats


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path)
    positions = json.loads(parser.parse_args().positions.read_text())
    errors = []
    for position in positions:
        given, known = (np.array(p["probability"], float) for p in (through_api(position).solution, position))
        errors.append(np.abs(np.nan_to_num(given, nan=-1) - np.nan_to_num(known, nan=-1)).max())
    print(f"{sum(e <= 1e-6 for e in errors)} of {len(errors)} agree to 1e-6; worst error {max(errors):.1e}")
    solvers = {"odds alone": ours, "solve_board, with guess and check": through_api}
    if importlib.util.find_spec("ms_toollib"):
        solvers["ms_toollib, odds alone"] = ms_toollib
    for name, solver in solvers.items():
        times = [milliseconds(solver, position) for position in positions]
        print(f"{name:36} median {np.median(times):.3f} ms, worst {max(times):.2f} ms of CPU")


if __name__ == "__main__":
    main()
