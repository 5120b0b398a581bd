"""Makes the combined model that the choices ask for, on the set that is chosen on."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from evalgui.analysis.basis import Basis, ReadCache
from evalgui.analysis.choice_parts.combining_choice import Combining
from evalgui.analysis.choices import Choices
from evalgui.analysis.combining.fit import MarkerFit, fit_markers
from evalgui.analysis.combining.scoring import rows_with_all, with_combined, without_combined
from evalgui.analysis.file_basis import FileBasis, Models
from evalgui.analysis.sets.set_bases import SetBases
from evalgui.messages import N_, InputError, quoted
from evalgui.predictions.equation import COMBINED, Equation
from evalgui.predictions.predictions import Predictions, unknown_target
from evalgui.progress import Progress
from evalgui.tables.values import class_key


def why_not_combinable(predictions: Predictions) -> InputError | None:
    if not predictions.has_rows:
        template = N_(
            "A tally has only counts, and combining needs each row's scores; open the rows themselves."
        )
    elif predictions.task != "binary" or not predictions.scores:
        template = N_("Only the scores of a question with two classes can be combined.")
    elif predictions.equation is None and class_key(COMBINED) in map(class_key, predictions.scores):
        template = N_("A model is already called {name}; rename its column, or leave it out.")
    else:
        return None
    return InputError("cannot_combine", template, option="--combine", name=quoted(COMBINED))


def with_combination(
    choices: Choices, predictions: Predictions, previous: FileBasis | None, progress: Progress
) -> Models:
    """`predictions` are those of `previous`, if there is one. They stay unless the fit would differ."""
    if previous and _what_is_fitted(previous.choices) == _what_is_fitted(choices):
        return Models(choices, predictions, previous.basis.fit)
    plain = without_combined(predictions)
    if (
        choices.combining.is_on
        and choices.combining.markers
        and choices.is_resolved
        and why_not_combinable(plain)
    ):
        choices = choices.with_combining(Combining())  # the user has asked for another reading
    if choices.combining.is_on:
        if error := why_not_combinable(plain):
            raise error
        choices = _with_known_markers(choices, plain)
    combining, fit = choices.combining, None
    if not combining.is_on:
        return Models(choices, plain)
    if not combining.kept:
        fit = _fit(choices, plain, progress)
        return Models(choices, with_combined(plain, fit.equation), fit)
    if len(combining.kept) != len(combining.markers) + 1:
        template = N_("The equation needs {count} numbers: the intercept, and one for each marker.")
        raise InputError("bad_equation", template, option="--equation", count=len(combining.markers) + 1)
    # A kept equation may have come from these very rows, and then it flatters them as any fit does.
    with suppress(InputError):
        fit = _fit(choices, plain, progress)
    if fit and not np.allclose(fit.equation.numbers, combining.kept, rtol=1e-3, atol=0):
        fit = None
    return Models(choices, with_combined(plain, Equation(combining.terms, combining.kept)), fit)


def _what_is_fitted(choices: Choices) -> object:
    if not choices.combining.is_on:
        return None
    return choices.combining, choices.sets.column, choices.sets.chosen, choices.uncertainty.seed


def _with_known_markers(choices: Choices, predictions: Predictions) -> Choices:
    """Spell the markers as the data does. Without one that the user has removed, the model is another."""
    asked, models = choices.combining, list(predictions.scores)
    spellings = {class_key(name): name for name in models}
    for model, columns in predictions.score_columns.items():
        spellings |= dict.fromkeys(map(class_key, columns), model) if model in models else {}

    def known(names: Iterable[str], option: str, among: list[str]) -> tuple[str, ...]:
        found = {name: name if name in models else spellings.get(class_key(name)) for name in names}
        for name, match in found.items():
            if match not in among and not choices.may_drop(name):
                raise unknown_target(name, among, option)
        return tuple(dict.fromkeys(match for match in found.values() if match and match in among))

    markers = known(asked.markers or models, "--marker", models)
    logged = known(asked.logged, "--log", [*markers])
    as_log_odds = known(asked.as_log_odds, "--log-odds", [*markers])
    if both := set(logged) & set(as_log_odds):
        template = N_("{name} can enter the equation as its logarithm or as its log-odds, but not as both.")
        raise InputError("two_scales", template, option="--log, --log-odds", name=quoted(min(both)))
    found = Combining(True, markers, logged, as_log_odds, asked.kept)
    if len(markers) >= len(asked.markers):
        return replace(choices, combining=found)
    return choices.with_combining(found.refitted if len(markers) > 1 else Combining())


def _fit(choices: Choices, predictions: Predictions, progress: Progress) -> MarkerFit:
    if not predictions.has_labels:
        template = N_("No row has a label, so no equation can be fitted; give one, or take a project's rule.")
        raise InputError("fit_needs_labels", template, option="--equation")
    chosen = None
    if choices.sets.column:
        file = FileBasis(choices, Basis(predictions.table, predictions, {}, None, ReadCache(predictions)))
        sets = SetBases(file, lambda _share: progress(0.0), choices.is_resolved)
        chosen, predictions = sets.chosen, sets.basis_of(sets.chosen).predictions
    rows = rows_with_all(predictions, choices.combining.markers)
    fit = fit_markers(rows, choices.combining.terms, choices.uncertainty.seed, progress)
    return replace(fit, set_name=chosen)
