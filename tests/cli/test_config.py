import yaml

from arrowoutd import Settings
from arrowoutd.settings.describe import commented_defaults
from arrowoutd.settings.load import default_path


def test_init_check_and_show_use_the_users_own_file(cli):
    assert "the defaults apply" in cli("config", "check").stdout
    assert cli("config", "init").stdout == f"Wrote {default_path()}\n"
    assert default_path().read_text() == commented_defaults()
    default_path().write_text(commented_defaults().replace("#debug_image: always", "debug_image: never"))
    assert cli("config", "check").stdout == f"{default_path()} is valid.\n"
    shown = yaml.safe_load(cli("config", "show").stdout)
    assert Settings.model_validate(shown) == Settings(output={"debug_image": "never"})


def test_init_replaces_a_file_only_when_told_to(cli, tmp_path):
    mine = tmp_path / "mine.yaml"
    mine.write_text("games: arrows")
    assert (cli("config", "init", mine).returncode, mine.read_text()) == (2, "games: arrows")
    assert cli("config", "init", "--config", mine, "--force").returncode == 0
    assert mine.read_text() == commented_defaults()
    assert "can't be written" in cli("config", "init", mine / "below.yaml").stderr


def test_check_exits_with_2_for_a_bad_file(cli, tmp_path):
    (tmp_path / "bad.yaml").write_text("output: {debug_imag: never}")
    run = cli("config", "check", tmp_path / "bad.yaml")
    assert (run.returncode, run.stdout) == (2, "")
    assert "bad.yaml: output.debug_imag: no such key. Did you mean debug_image?" in run.stderr
