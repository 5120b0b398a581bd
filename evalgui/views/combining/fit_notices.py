"""What to know before trusting the combined model."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison.fitted import fit_in_view
from evalgui.analysis.number_text import area_text
from evalgui.analysis.subsets.partition import shown_name
from evalgui.messages import N_, Message, listed, quoted
from evalgui.predictions.equation import COMBINED
from evalgui.views.notice import Notice

CASES_A_MARKER = 10  # of the smaller class (Peduzzi 1996)
_MOST_INFLATION = 10


def _refitted(choices: Choices) -> Choices:
    return choices.with_combining(choices.combining.refitted)


def _with_other_set(message: Message, analysis: Analysis) -> Notice:
    """Where there is just one other set, offer to judge the model there."""
    others = [name for name in analysis.sets.names if name != analysis.sets.chosen]
    if len(others) != 1:
        return Notice(message)
    repair = Message("judge_on", "Judge it on {set}", set=quoted(shown_name(others[0])))
    return Notice(message, repair, lambda choices: choices.with_sets(shown=others[0]))


def fit_notices(analysis: Analysis) -> Iterator[Notice]:
    if analysis.first_file.predictions.equation is None:
        return
    name, fit = quoted(analysis.title_of(COMBINED)), analysis.first_file.fit
    if fit is None:
        template = N_(
            "{name} keeps an equation that was given or approved earlier, and is not fitted again. If it "
            "came from some of these rows, its results here are too good."
        )
        if analysis.chosen.predictions.has_labels:
            yield Notice(
                Message("equation_kept", template, name=name), Message("refit", "Fit it again"), _refitted
            )
        return
    if fit_in_view(analysis):
        message = Message(
            "fitted_here",
            "{name} is judged on the rows of its own fit, so its figures are too good: its AUC is {auc} "
            "there, and {validated} when cross-validated.",
            name=name,
            auc=area_text(analysis.chosen.targets[COMBINED].areas.roc_auc),
            validated=area_text(fit.validation.roc_auc),
        )
        yield _with_other_set(message, analysis)
    if min(fit.cases) < CASES_A_MARKER * len(fit.inflation):
        message = Message(
            "few_cases_to_combine",
            "The smaller class has {count} cases, and an equation of this size needs about {wanted} "
            "({each} for each marker). The odds ratios are unsteady; use fewer markers or more cases.",
            count=min(fit.cases),
            wanted=CASES_A_MARKER * len(fit.inflation),
            each=CASES_A_MARKER,
        )
        yield Notice(message)
    if alike := [marker for marker, factor in fit.inflation.items() if factor > _MOST_INFLATION]:
        message = Message(
            "markers_collinear",
            "The other markers say nearly the same as {names} (variance inflation up to {factor:,.0f}), so "
            "those odds ratios are unsteady; leave one out.",
            names=listed(map(analysis.title_of, alike)),
            factor=max(fit.inflation.values()),
        )
        yield Notice(message)
