"""What follows for a comparison where the combined model is judged on the rows that it was fitted on."""

import math
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.combining.fit import MarkerFit
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.core.comparison.differences import TOO_LITTLE, Difference, with_holm_by_key
from evalgui.messages import Message
from evalgui.predictions.equation import COMBINED

FLATTERED = Message(
    "fitted_here",
    "The combined model was fitted on these rows, which favours it, so this test needs another set.",
)
LIKELIHOOD_RATIO = Message(
    "likelihood_ratio",
    "The likelihood ratio test asks whether the other markers add to this one. It has no z and no interval.",
)
ROBUST_WALD = Message(
    "robust_wald",
    "The robust Wald test asks whether the other markers add to this one. It has no z and no interval.",
)


def fit_in_view(analysis: Analysis) -> MarkerFit | None:
    """The fit of the combined model, if the rows in view are among those that it was fitted on."""
    return None if analysis.is_held_out else analysis.first_file.fit


def is_fitted_here(analysis: Analysis, name: str) -> bool:
    """It holds in a segment of the rows of the fit too."""
    return analysis.predictions.is_combined(name) and fit_in_view(analysis) is not None


def without_flattered(analysis: Analysis, tests: dict[Pair, Difference]) -> dict[Pair, Difference]:
    """Keep the difference and drop the test, wherever a test would take the fitted scores for given ones."""
    if fit_in_view(analysis) is None:
        return tests
    flattered = {pair: Difference(tests[pair].value, reason=FLATTERED) for pair in tests if COMBINED in pair}
    return with_holm_by_key(tests | flattered)


def with_nested_tests(analysis: Analysis, tests: dict[Pair, Difference]) -> dict[Pair, Difference]:
    """Test the combined model against each of its markers, where DeLong's test is invalid (Demler 2012)."""
    fit, tests = fit_in_view(analysis), without_flattered(analysis, tests)
    if fit is None or analysis.basis.focus:
        return tests
    for marker, nested in fit.against_marker.items():
        method = ROBUST_WALD if fit.is_robust else LIKELIHOOD_RATIO
        reason = TOO_LITTLE if math.isnan(nested.p) else method
        tests[marker, COMBINED] = replace(tests[marker, COMBINED], p=nested.p, reason=reason)
    return with_holm_by_key(tests)


def is_nested(test: Difference) -> bool:
    return test.reason in (LIKELIHOOD_RATIO, ROBUST_WALD)
