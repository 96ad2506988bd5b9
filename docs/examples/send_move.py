"""An `on_result` hook that sends tic-tac-toe moves down a serial line. Needs `pip install pyserial`.

    python send_move.py PORT STATE_FILE [BAUD]

docs/tictactoe.md describes the lines it sends.
"""

import json
import os
import sys
from pathlib import Path

import serial


def commands(board: dict, solution: dict, awaited: Path) -> list[str]:
    """`awaited` holds the position that a repair will lead to, until a frame shows it."""
    change = solution["change"] or {"kind": None, "put_back": []}
    cells = list("".join(board["rows"]))
    if awaited.exists():
        # The robot's own repair looks like cheating too, and must not be undone in turn.
        if awaited.read_text() != "".join(cells) and change["kind"] not in ("new_game", None):
            return []
        awaited.unlink()
    elif change["kind"] == "none":
        return []
    elif steps := change["put_back"]:
        for step in steps:
            for number, content in ((step["source"], "."), (step["target"], step["mark"])):
                if number:
                    cells[number - 1] = content
        awaited.write_text("".join(cells))
        return [f"BACK {step['mark']} {step['source'] or 0} {step['target'] or 0}" for step in steps]
    if solution["number"]:
        return [f"MOVE {solution['to_move']} {solution['number']} {board['angle']:.1f}"]
    return [] if solution["outcome"] == "in_play" else [f"END {solution['outcome']}"]


def main(port: str, state_file: str, baud: str = "115200") -> None:
    result = json.load(sys.stdin)
    # Frames that were already in the folder when the daemon started must not move the robot.
    live = os.environ.get("ARROWOUTD_LIVE") != "0"
    if live and result["game"] == "tictactoe" and result["status"] == "solved":
        with serial.Serial(port, int(baud), write_timeout=2) as line:
            for command in commands(result["board"], result["solution"], Path(state_file)):
                line.write(f"{command}\n".encode())
            line.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
