"""Marking labels in the reading pane, the blind samples, and pictures."""

import os
import struct
import zlib

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from evalgui.analysis.options.corrections_table import export_reminder
from evalgui.analysis.projects.project_opening import read_project
from evalgui.gui import preferences
from evalgui.gui.panels.rows.picture import read_picture
from evalgui.progress import unwatched
from evalgui.tables import local_paths
from evalgui.views.rows.listing import Query, RowFinder
from evalgui.views.rows.selections import CellRows, ConfusionRows
from tests.gui.user import Keyboard

Key = Qt.Key
# At 0.5 the first 30 rows are misses, and the other 60 are right.
ROWS = [(1, n / 100) for n in range(30)] + [(n % 2, 0.1 + 0.6 * (n % 2) + n / 1000) for n in range(60)]
MISSES = "id,label,score,other_prob\n" + "".join(f"r{n},{y},{s:.3f},0.5\n" for n, (y, s) in enumerate(ROWS))


def read(user, selection):
    user.window.view.select(selection)
    user.window.view.set_drawer("full")
    user.wait()
    return Keyboard(user)


def marks(user):
    return [(one.id, one.verdict, one.label) for one in user.window.session.choices.all_corrections]


def test_twenty_rows_take_twenty_keys_and_the_list_stays(user, write):
    path = write(MISSES)
    user.open(path, score="score", threshold=0.5)
    keys, session = read(user, CellRows("fn")), user.window.session
    listed, basis = user.column(), session.analysis.basis
    keys.press(*[Key.Key_W, Key.Key_R, Key.Key_U, Key.Key_W] * 5)
    said = [("wrong", "0"), ("right", None), ("unsure", None), ("wrong", "0")] * 5
    assert marks(user) == [(name, *one) for name, one in zip(listed, said, strict=False)]
    assert (user.column(), session.analysis.basis, user.text("reading_place")) == (listed, basis, "21 of 30")
    assert "Only the model's errors" in user.text("mark_note")
    (copy,) = (preferences.folder() / "recovery").glob("*/work.evalgui")
    assert (
        read_project(copy).choices.new_corrections == session.choices.new_corrections
        and user.window.saver.has_much_to_lose
    )
    signs = [user["rows_table"].model().headerData(row, Qt.Orientation.Vertical) for row in (0, 1, 2, 20)]
    assert signs == ["✎ 30", "✓ 29", "? 28", "10"]
    keys.press(Key.Key_W)
    session.history.undo()
    assert (len(marks(user)), user.text("reading_place")) == (20, "21 of 30")
    keys.press(Key.Key_Escape)
    assert user.cells == (30, 0, 20, 40) and path.read_text() == MISSES
    user.tab("Check labels")
    assert ["False negatives", "30", "20"] in user.table("before_and_after")
    rows = RowFinder(session.analysis.predictions.table).find(session.analysis, Query(CellRows("tn")))
    assert [row[rows.names.index("corrected_label")] for row in rows.texts()].count("0") == 10
    assert "export the corrections as corrections.csv" in export_reminder(session.choices.corrections)
    user.undo()
    assert user.cells[2] == 30 and "(10) are not in the figures yet" in user.notices
    user.undo()
    assert len(marks(user)) == 19


def test_corrections_are_exported_removed_and_loaded(user, write):
    user.open(write(MISSES), score="score", threshold=0.5)
    read(user, CellRows("fn")).press(Key.Key_W, Key.Key_U, Key.Key_Escape)
    before = user.window.session.choices
    user.tab("Check labels")
    user.save_as("out.csv")
    for text in ("Export…", "Remove all corrections"):
        user.pick(user["corrections_menu"].menu(), text)
    assert user.cells[2] == 30
    user.browse_to(user.folder / "out.csv")
    user.pick(user["corrections_menu"].menu(), "Load a table…")
    assert (user.window.session.choices, user.cells[2]) == (before, 29)


def test_a_digit_gives_one_of_many_classes(user, write):
    user.open(
        write(
            "id,truth,predicted\n" + "".join(f"r{n},{'abcaa'[n % 5]},{'abcbb'[n % 5]}\n" for n in range(10))
        )
    )
    read(user, ConfusionRows(0, 1)).press(Key.Key_3, Key.Key_M, Key.Key_1)
    assert marks(user) == [("r3", "wrong", "c"), ("r4", "wrong", "b"), ("r8", "right", None)]


def test_one_of_several_labels_is_turned(user, write):
    lines = "".join(f"r{n},{n % 2},{n // 2 % 2},0.{n},0.{9 - n}\n" for n in range(8))
    user.open(write(f"id,spam,rude,spam_score,rude_score\n{lines}"), threshold=0.5)
    user.window.view.show_target("spam")
    user.wait()
    read(user, CellRows("fn")).press(Key.Key_W, Key.Key_2, Key.Key_Escape)
    actual = user.window.session.analysis.predictions.actual.astype(int).tolist()
    assert actual == [[0, 1, 0, 0, 0, 1, 0, 1], [0, 1, 1, 1, 0, 0, 1, 1]]


def test_a_blind_sample_hides_the_model_and_gives_an_estimate(user, write):
    user.open(write(MISSES), score="score", threshold=0.5)
    user.tab("Check labels")
    user.click("blind_sample")
    table = user["rows_table"]
    assert [table.isColumnHidden(index) for index in range(4)] == [False, False, True, True]
    told = user["reading_text"].toPlainText() + user.text("reading_facts")
    assert "True class" in told and not any(word in told.lower() for word in ("score", "prob", "decision"))
    Keyboard(user).press(*[Key.Key_R] * 24)
    assert user.text("mark_note").startswith("Rows counted: 24 · Wrong labels: 0")
    assert sum(one.model_agreed for one in user.window.session.choices.new_corrections) == 12
    Keyboard(user).press(Key.Key_Escape)
    assert "Rows read blind: 24." in user.text("checking_text")
    user.click("blind_sample")
    assert user.text("reading_place") == "1 of 66"


def test_a_file_with_no_labels_is_labelled_by_two_keys(user, write):
    user.open(write("id,score\n" + "".join(f"r{n},{n / 20}\n" for n in range(20))), threshold=0.5)
    user.tab("Check labels")
    user.click("label_sample")
    positives = [int(name[1:]) >= 15 for name in user.column()]
    Keyboard(user).press(*(Key.Key_1 if one else Key.Key_0 for one in positives), Key.Key_Escape)
    assert "50.0% (50.0% to 50.0%) · Recall" in user.text("checking_text")


def test_a_second_file_takes_no_marks(user, write):
    path = write(MISSES)
    user.open(path, score="score", threshold=0.5, try_on=path, try_as="later", show_set="later")
    read(user, CellRows("fn")).press(Key.Key_W)
    assert marks(user) == [] and not user.shown(name="mark_wrong")


def save_picture(path, width):
    path.parent.mkdir(exist_ok=True)
    image = QImage(width, 10, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.red)
    assert image.save(str(path))


def test_a_row_shows_its_own_picture(user, write):
    path = write("image,label,score\nscans/一.png,1,0.3\nscans/gone.png,1,0.2\nb.png,0,0.1\n")
    save_picture(path.parent / "scans" / "一.png", 30)
    user.open(path, threshold=0.5)
    keys = read(user, CellRows("fn"))
    assert user["reading_picture"].shown.width() == 30
    keys.press(Key.Key_Down)
    assert user["reading_picture"].shown == "The picture is not on this computer."


def test_huge_and_broken_pictures_are_refused(tmp_path, qapp):
    save_picture(tmp_path / "wide.png", 8000)
    content = bytearray((tmp_path / "wide.png").read_bytes())
    content[16:24] = struct.pack(">II", 30000, 30000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "huge.png").write_bytes(content)
    (tmp_path / "broken.png").write_text("<svg xmlns='http://www.w3.org/2000/svg' width='5' height='5'/>")
    assert read_picture("wide.png", tmp_path, unwatched).width() == 1600
    assert "too large" in read_picture("huge.png", tmp_path, unwatched)
    assert "cannot be read" in read_picture("broken.png", tmp_path, unwatched)


@pytest.mark.parametrize(
    "start", ["https://host/", "smb://host/", "file://host/", "//host/", "\\\\host\\", "\\??\\UNC\\"]
)
def test_an_address_is_known_by_its_text_alone(start):
    assert local_paths.is_address(f"{start}a.png") and not local_paths.is_address("C:\\scans\\a.png")


@pytest.mark.skipif(os.name == "nt", reason="shares are drives there")
def test_a_mounted_share_is_not_entered_unless_the_data_is_on_it(tmp_path, monkeypatch, qapp):
    share, home = tmp_path.resolve() / "share", tmp_path.resolve() / "home"
    for folder in (share, home):
        save_picture(folder / "a.png", 5)
    (home / "link").symlink_to(share)
    os.mkfifo(home / "pipe.png")
    monkeypatch.setattr(local_paths, "mounted_kinds", lambda: {"/": "ext4", f"{share}/": "cifs"})
    for text in (f"{share}/a.png", "../share/a.png", "link/a.png", "pipe.png"):
        assert local_paths.local_file(text, home) is None
    assert local_paths.local_file("a.png", share) == share / "a.png"
    assert local_paths.local_file(f"{home}/a.png", share) == home / "a.png"


def test_a_mark_on_one_of_stacked_models_follows_its_case_into_a_changed_file(user, write):
    lines = [
        f"r{n},{name},{n % 2},{n * k % 17 / 17:.3f}" for name, k in (("a", 3), ("b", 5)) for n in range(40)
    ]
    path = write("\n".join(["id,model,label,score", *lines]))
    user.open(path, models_in="model", threshold=0.5)
    user.window.view.show_target("b")
    user.wait()
    keys = read(user, CellRows("fn"))
    first = user.column()[0]
    keys.press(Key.Key_W, Key.Key_Escape)
    lines.reverse()
    path.write_text("\n".join(["id,model,label,score", *lines]))
    user.window.opener.reload()
    user.wait()
    rows = user.window.session.analysis.predictions
    positives = {lines[row].split(",")[0] for row in rows.all_rows[rows.actual]}
    assert positives == {f"r{n}" for n in range(1, 40, 2)} - {first} and len(positives) == 19


@pytest.mark.parametrize("ending", ["png", "jpg", "bmp", "webp", "tif", "tiff"])
def test_each_kind_of_picture_is_read(qapp, tmp_path, ending):
    picture = QImage(16, 8, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.white)
    assert picture.save(str(tmp_path / f"white.{ending}"))
    found = read_picture(f"white.{ending}", tmp_path, unwatched)
    assert (found.size(), found.pixel(0, 0)) == (picture.size(), picture.pixel(0, 0))
