import json
import sys

import pytest

from tests.daemon.harness import board, drop, process_table, result_of, until

RECORD = """
import json, os, sys
heard = [os.environ["ARROWOUTD_INPUT"], os.environ["ARROWOUTD_LIVE"], sys.argv[1:], json.load(sys.stdin)]
print("heard", json.dumps(heard))
"""


def test_the_hook_gets_each_result_and_its_arguments_stay_text(start, folder, configure):
    configure(hook={"on_result": [sys.executable, "-c", RECORD, "$HOME; `id`", 9600]})
    old = drop(folder / "old.board.yaml", b"game: [")
    daemon = start(folder, wait="heard")
    new = drop(folder / "$(new).board.yaml", board())
    lines = daemon.says("heard", 2).log.splitlines()
    heard = [json.loads(line.removeprefix("heard")) for line in lines if line.startswith("heard")]
    assert heard == [
        [str(path), live, ["$HOME; `id`", "9600"], result_of(path).model_dump(mode="json")]
        for path, live in ((old, "0"), (new, "1"))
    ]


@pytest.mark.parametrize(
    ("command", "complaint"), [(["false"], "ended with status 1"), (["no-such-program"], "could not start")]
)
def test_a_failing_hook_loses_no_result(start, folder, configure, command, complaint):
    configure(hook={"on_result": command})
    paths = [drop(folder / f"{name}.board.yaml", board()) for name in "ab"]
    start(folder).says(complaint, 2)
    assert all(result_of(path).status == "solved" for path in paths)


def test_a_hook_past_its_limit_is_stopped_with_its_children(start, folder, configure):
    configure(hook={"on_result": ["sh", "-c", "sleep 600 & echo child $!; wait"], "timeout_s": 2})
    path = drop(folder / "a.board.yaml", board())
    daemon = start(folder).says("stopped at its limit")
    child = int(daemon.log.split("child ")[1].split()[0])
    until(lambda: child not in process_table(), step_s=0.2)
    assert result_of(path).status == "solved"
