"""Money and profit in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.test_tally import cost_menu

LOANS = "label,score,loan\n1,.9,300\n1,.4,100\n0,.6,2000\n0,.2,5000\n0,.1,1000\n"


def test_an_amount_shows_in_the_matrix_and_the_curves_until_it_is_undone(user, write):
    user.open(write(LOANS), label="label", score="score")
    user.click("costs_button")
    user.choose("amount_choice", "loan")
    assert [user[f"cell_{cell}"].money for cell in ("tp", "fn", "tn")] == ["Σ 300", "Σ 100", "Σ 6,000"]
    assert user.text("effect_sentence") == "Catches 50.0% of the positives, and 75.0% of their money."
    assert user.text("amount_recall_readout") == "0.7500"
    (line,) = (one for one in user["roc_plot"].plot.series if one.name == "money caught")
    assert line.y[line.x == 0].max() == 0.75
    user.undo()
    assert not user["cell_tp"].money
    assert not user.shown(name="amount_recall_readout")


def test_multiples_are_entered_from_the_menu_and_a_gain_reads_as_profit(user, write):
    user.open(write(LOANS), label="label", score="score")
    user.click("costs_button")
    user.pick(cost_menu(user), "A multiple of", "loan")
    QTest.keyClicks(user["cost_fn"], "0.5")
    QTest.keyClick(user["cost_fn"], Qt.Key.Key_Return)
    user.wait()
    assert (user["cost_row"].name.text(), user.text("cost_readout")) == ("Total cost", "50")
    user.type("cost_tn", "-10%*LOAN")
    assert user.window.session.choices.costs == {"fn": "0.5*loan", "tn": "-10%*loan"}
    user.goal("Highest profit")
    assert (user["cost_row"].name.text(), float(user.text("cost_readout"))) == ("Profit", 750)
    assert user.button("Highest profit")
    user.tab("Trade-offs")
    (line,) = user["cost_plot"].plot.series
    assert (line.name, line.y.max()) == ("profit", 750)


def test_a_review_gets_its_cost_beside_the_band(user, write):
    user.open(write(LOANS), label="label", score="score", cost="fn=loan,fp=10", review_threshold=0.2)
    user.tab("Review band")
    user.type("review_cost", "3")
    assert user.text("review_totals").startswith("Cost of reviews: 6 · Total cost with reviews: 16 · ")
