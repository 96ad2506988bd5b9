"""An `on_result` hook that sends tic-tac-toe moves down a serial line. Needs `pip install pyserial`.

    python send_move.py PORT STATE_FILE [BAUD]

docs/tictactoe.md describes the lines it sends.
"""

import json
import os
import sys
from pathlib import Path

import serial

# Which cell each one came from, after a quarter turn clockwise.
CLOCKWISE = (6, 3, 0, 7, 4, 1, 8, 5, 2)


def renumbered(position: str, angle: float, new_angle: float) -> str:
    """A board that turns past 45 degrees is read a quarter turn round, and its angle jumps by nearly 90."""
    for _ in range(round((angle - new_angle) / 90) % 4):
        position = "".join(position[index] for index in CLOCKWISE)
    return position


def commands(board: dict, solution: dict, awaited: Path) -> list[str]:
    """`awaited` holds the position and angle that a repair will lead to, until a frame shows it."""
    change = solution["change"] or {"kind": None, "put_back": []}
    cells = list("".join(board["rows"]))
    if awaited.exists():
        position, _, angle = awaited.read_text().partition(" ")
        position = renumbered(position, float(angle or board["angle"]), board["angle"])
        # The robot's own repair looks like cheating too, and must not be undone in turn.
        if position != "".join(cells) and change["kind"] not in ("new_game", None):
            awaited.write_text(f"{position} {board['angle']}")
            return []
        awaited.unlink()
    elif change["kind"] == "none":
        return []
    elif steps := change["put_back"]:
        for step in steps:
            for number, content in ((step["source"], "."), (step["target"], step["mark"])):
                if number:
                    cells[number - 1] = content
        awaited.write_text(f"{''.join(cells)} {board['angle']}")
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
