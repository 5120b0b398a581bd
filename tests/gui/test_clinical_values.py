"""Grades, limits, codes and bad cells in the window. All data is synthetic."""

from evalgui.predictions import proposal

WORDS = "label,score\n1,high\n0,low\n1,medium\n0,medium\n0,low\n0,unsure\n"


def select(user, grade):
    grades = user["grade_list"]
    grades.setCurrentRow([grades.item(line).text() for line in range(grades.count())].index(grade))


def test_words_are_put_in_order_and_the_order_can_be_changed(user, write):
    user.open(write(WORDS))
    user.click("columns_answer1")
    select(user, "unsure")
    user.click("grade_remove")
    select(user, "high")
    user.click("grade_down")
    user.click("grade_down")
    user.click("order_apply")
    assert "“unsure”" in user.text("columns_reason")
    user.click("columns_answer2")
    user.type("threshold_edit", "High")
    assert (user.text("threshold_edit"), user.cells) == ("high", (1, 0, 1, 3))

    user.click(user.button("Columns…"))
    user.click("columns_answer1")
    select(user, "medium")
    user.click("grade_down")
    user.click("order_apply")
    user.type("threshold_edit", "high")
    assert user.cells == (2, 1, 0, 2)


def test_bad_cells_far_down_a_large_file_are_left_out_with_one_click(user, write, monkeypatch):
    monkeypatch.setattr(proposal, "_MOST_CELLS", 10)
    user.open(write("label,score\n" + "1,0.9\n0,0.2\n" * 1500 + "1,failed\n0,clotted\n"))
    assert "2 in all" in user.text("columns_reason")
    user.click("columns_answer1")
    assert user.cells == (1500, 0, 0, 1500)


def test_a_code_is_repaired_and_shows_in_the_dialog(user, write):
    user.open(write("label,score\n1,0.9\n0,0.2\n1,0.4\n0,0.6\n0,9999\n"))
    user.click_in_notices("Treat 9999 as missing")
    assert user.cells == (1, 1, 1, 1)
    user.click(user.button("Columns…"))
    assert user.text("missing_values") == "score=9999"
    user.type("missing_values", "9999; 0.6")
    assert user.cells == (1, 0, 1, 1)


def test_a_threshold_typed_inside_a_range_moves_and_says_so(user, write):
    user.open(write("label,score\n1,9\n0,<0.6\n1,4\n0,6\n0,2\n"))
    user.type("threshold_edit", "0.3")
    assert (user.text("threshold_edit"), user.cells) == ("0.6", (2, 2, 0, 1))
    assert "0.3 lies in a range" in user.notices


def test_the_classes_of_a_vector_are_put_in_order_and_the_order_can_be_changed(user, write):
    user.open(write('label,probs\nfraud,"[0.1,0.9]"\nfraud,"[0.2,0.8]"\nok,"[0.7,0.3]"\n'))

    def swap():
        for name in ("columns_answer1", "grade_down", "order_apply"):
            user.click(name)

    swap()
    assert user.cells == (2, 0, 0, 1)
    user.click(user.button("Columns…"))
    swap()
    assert user.cells == (0, 1, 2, 0)
