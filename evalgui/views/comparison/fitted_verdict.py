"""The comparison in a sentence, where the combined model is judged on the rows of its own fit."""

from collections.abc import Mapping

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.fitted import FLATTERED, fit_in_view, is_nested
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.analysis.number_text import area_text
from evalgui.core.comparison.differences import Difference
from evalgui.messages import N_, Message, _, listed, quoted
from evalgui.predictions.equation import COMBINED


def fitted_verdict(analysis: Analysis, tests: Mapping[Pair, Difference]) -> Message | None:
    """The nested tests show whether markers add information, which is not to say that the AUC rises."""
    if (fit := fit_in_view(analysis)) is None:
        return None
    if analysis.basis.focus:
        return Message("not_tested", "There is no conclusion. {reason}", reason=FLATTERED)
    confidence = analysis.choices.uncertainty.confidence
    nested = {marker: test for (marker, _other), test in tests.items() if is_nested(test)}
    enough = [
        analysis.title_of(marker) for marker, test in nested.items() if not test.is_significant(confidence)
    ]
    if not nested:
        code = "not_tested"
        template = N_("{name} has an AUC of {auc} here, and {validated} when cross-validated.")
    elif enough:
        code = "too_close"
        template = N_(
            "What the other markers add to {enough} could be chance. {name} has an AUC of {auc} here, and "
            "{validated} when cross-validated."
        )
    else:
        code = "markers_add"
        template = N_(
            "The markers together tell more than any one alone. {name} has an AUC of {auc} here, and "
            "{validated} when cross-validated."
        )
    return Message(
        code,
        template,
        name=quoted(analysis.title_of(COMBINED)),
        enough=listed(enough),
        auc=area_text(analysis.targets[COMBINED].areas.roc_auc),
        validated=area_text(fit.validation.roc_auc),
    )


def nested_method(analysis: Analysis) -> str:
    """Name the test that takes the place of DeLong's, if one does."""
    if (fit := fit_in_view(analysis)) is None:
        return ""
    if analysis.basis.focus or not fit.against_marker:
        return str(FLATTERED)
    if fit.is_robust:
        return _(
            "On the rows of its fit, the combined model is compared with each of its markers by a robust "
            "Wald test, which allows for weights and clusters."
        )
    return _(
        "On the rows of its fit, the combined model is compared with each of its markers by the likelihood "
        "ratio test."
    )
