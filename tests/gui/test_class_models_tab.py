"""Old against new with many classes or labels, in the window."""

from tests.class_models import MODELS, answers, columns_of, multiclass, multilabel


def click_cell(user, name, row, column):
    table = user[name]
    table.scrollTo(table.model().index(row, column))
    user.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())


def test_a_second_model_is_added_and_its_broken_rows_are_read(user, write):
    frame = multiclass()
    user.open(write(frame.to_csv(index=False)), score=columns_of("old"))
    user.tab("Models")
    user.click(user.button("Add “new”"))
    assert user.text("models_verdict").startswith("“new” is better than “old”")
    user.click("models_changes")
    click_cell(user, "models_classes", 0, 2)
    count = ((answers(frame, "old") == frame.label) & (answers(frame, "new") != frame.label)).sum()
    assert user.text("rows_title") == f"Broken, from “old” to “new”: {count} rows"
    user.choose("models_in_view", "new")
    assert user.text("overall_accuracy") == f"{(answers(frame, 'new') == frame.label).mean():.4f}"


def test_each_model_keeps_its_thresholds_until_they_are_handed_over(user, write):
    user.open(write(multilabel().to_csv(index=False)), score=columns_of(*MODELS))
    user.tab("Models")
    user.type("all_thresholds_edit", "0.3")

    def thresholds_of(model):
        user.choose("models_in_view", model)
        return {float(row[1]) for row in user.table("class_table")}

    assert (thresholds_of("new"), thresholds_of("old")) == ({0.5}, {0.3})
    user.pick(user["models_edit"].menu(), "Give all the thresholds and goals of “old”")
    assert thresholds_of("new") == {0.3}
    user.undo()
    user.undo()
    assert thresholds_of("new") == {0.5}
    user.pick(user["models_edit"].menu(), "Remove", "new")
    assert {float(row[1]) for row in user.table("class_table")} == {0.3}
    assert user.button("Add “new”")


def test_the_overview_leads_to_the_rows_of_its_errors(user, write):
    frame = multilabel()
    user.open(write(frame.to_csv(index=False)), score=columns_of("old"))
    flagged = (frame[columns_of("old")] >= 0.5).any(axis=1).sum()
    user.click(user.button(f"Flagged by any label: {flagged}"))
    assert user.text("rows_title") == f"Flagged by any label: {flagged} rows"
    click_cell(user, "class_table", 1, len(user["class_table"].headers) - 2)
    missed = ((frame.cow == 1) & (frame.old_cow < 0.5)).sum()
    assert user.text("rows_title").endswith(f"for “cow”: {missed} rows")


def test_a_model_from_a_file_starts_without_the_first_ones_thresholds(user, write, tmp_path):
    frame = multilabel()
    frame[["id", *columns_of("new")]].to_csv(tmp_path / "new.csv", index=False)
    user.open(write(frame.drop(columns=columns_of("new")).to_csv(index=False)), threshold="cat=0.3")
    user.tab("Models")
    user.browse_to(tmp_path / "new.csv")
    user.click(user.button("Add from a file…"))
    assert float(user.table("class_table")[0][1]) == 0.3
    user.choose("models_in_view", "new")
    assert float(user.table("class_table")[0][1]) == 0.5
