"""Real games of sgt-mines under Xvfb, played by the daemon and the example hook (wall time)."""

import argparse
import tempfile
import time
from pathlib import Path

from tests.games.mines import sgt


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1, help="of each level")
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as home, sgt.desktop(Path(home)) as play:
        for size, mines in (("9x9", 10), ("16x16", 40), ("30x16", 99)):
            for seed in range(1, games + 1):
                started = time.monotonic()
                results = play(f"{size}n{mines}#{seed}")
                guesses = sum(bool((result["solution"] or {}).get("guess")) for result in results)
                verdict = "won" if sgt.was_won(results, mines) else f"NOT WON ({results[-1]['summary']})"
                print(
                    f"{size}, {mines} mines, seed {seed}: {verdict} from {len(results)} screenshots "
                    f"with {guesses} guesses in {time.monotonic() - started:.0f} s",
                    flush=True,
                )


if __name__ == "__main__":
    main()
