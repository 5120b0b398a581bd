import sys

import evalgui_launch
import pytest

from evalgui import __main__, cli
from evalgui.gui import error_log


@pytest.fixture
def launch(monkeypatch, tmp_path):
    monkeypatch.setattr(error_log, "log_path", lambda: tmp_path / "errors.log")
    monkeypatch.setattr(evalgui_launch, "start", lambda: cli.run(sys.argv[1:]))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["evalgui", *arguments])
        return evalgui_launch.main()

    return run


def test_bad_input_keeps_its_own_status_and_is_not_logged(launch, tmp_path):
    assert launch("report", str(tmp_path / "absent.csv")) == 2
    assert not (tmp_path / "errors.log").exists()


@pytest.mark.parametrize(
    ("command", "dialogs"), [("report", 0), ("tally", 0), ("plan", 0), ("scores.csv", 1)]
)
def test_an_unexpected_error_is_logged_and_stops_no_script_with_a_dialog(
    launch, monkeypatch, tmp_path, capsys, command, dialogs
):
    shown = []
    monkeypatch.setattr(cli, "run", lambda _arguments: int("Alice"))
    monkeypatch.setattr(evalgui_launch, "_show", lambda *details: shown.append(details))
    assert launch(command) == 3
    assert len(shown) == dialogs
    log, said = (tmp_path / "errors.log").read_text(), capsys.readouterr().err
    assert "ValueError" in log
    assert str(tmp_path / "errors.log") in said
    assert "Alice" not in log + said


def test_without_an_installer_an_unexpected_error_is_not_taken_for_an_unmet_requirement(monkeypatch, capsys):
    monkeypatch.setattr(__main__, "start", lambda: 1 / 0)
    monkeypatch.setattr(sys, "excepthook", sys.__excepthook__)
    assert __main__.main() == 3
    assert "ZeroDivisionError" in capsys.readouterr().err
