"""The table of a report's sections, in their order, and the ready choices among them.

A new section is one record in `SECTIONS`, and its key in the lists that should have it. `--sections`, the
dialog and every kind of readable report follow from that.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.choice_parts.report_choices import ONE_PAGE, PAPER
from evalgui.analysis.class_comparison.models import model_pairs
from evalgui.analysis.comparison.pairs import pairs_of, why_unpaired
from evalgui.analysis.comparison.paper_groups import suits_a_paper
from evalgui.analysis.projects.refresh import then_and_now
from evalgui.messages import N_, InputError, field, quoted
from evalgui.progress import Progress
from evalgui.report.chapters import (
    calibration,
    class_comparison,
    combination,
    committee,
    comparison,
    corrections,
    folds,
    manuscript,
    paper_forms,
    ratios,
    refresh,
    results,
    score_bands,
    segment_thresholds,
    segments,
    sets,
    swaps,
    tally,
    uncertainty,
    weak_spots,
)
from evalgui.report.parts import Section
from evalgui.views.dot_plot import can_draw_dots
from evalgui.views.uncertainty.methods import all_points


@dataclass(frozen=True)
class SectionKind:
    """Something that a report may hold. Sections that are written with one title become one."""

    key: str  # public, in `--sections` and in projects
    name: str
    write: Callable[[Analysis, Progress], list[Section]] | None  # None for those that close a report
    applies: Callable[[Analysis], object] = lambda _analysis: True  # must be quick
    needs_labels: bool = True
    is_drawn: bool = False  # it has only figures, so text and workbooks pass over it

    def is_offered(self, analysis: Analysis) -> bool:
        return (analysis.predictions.has_labels or not self.needs_labels) and bool(self.applies(analysis))


def _has_tests(analysis: Analysis) -> object:
    return pairs_of(analysis) and not why_unpaired(analysis)


def _has_splits(analysis: Analysis) -> object:
    return analysis.choices.split or analysis.choices.report.splits


def _models(analysis: Analysis, progress: Progress) -> list[Section]:
    return (class_comparison if model_pairs(analysis) else comparison).sections(analysis, progress)


def _model_tests(analysis: Analysis, progress: Progress) -> list[Section]:
    write = class_comparison.table_sections if model_pairs(analysis) else comparison.area_test_sections
    return write(analysis, progress)


def _other_models(analysis: Analysis, progress: Progress) -> list[Section]:
    return (class_comparison if model_pairs(analysis) else results).rival_sections(analysis, progress)


# fmt: off
SECTIONS = {kind.key: kind for kind in (
    SectionKind("note", N_("Note"), results.note_sections,
                lambda analysis: analysis.choices.note.strip(), needs_labels=False),
    SectionKind("summary", N_("What the threshold comes to"), committee.sections,
                committee.is_for_lenders, needs_labels=False),
    SectionKind("results", N_("Main results"), results.main_sections, needs_labels=False),
    SectionKind("metrics", N_("All metrics"), results.metric_sections, results.judged, needs_labels=False),
    SectionKind("curves", N_("Curves"), results.curve_sections,
                lambda analysis: analysis.predictions.scores or analysis.basis.classes, is_drawn=True),
    SectionKind("scores", N_("Distribution of the scores"), results.score_sections, has_threshold,
                needs_labels=False, is_drawn=True),
    SectionKind("dot-plot", N_("Dot plot"), results.dot_sections, can_draw_dots, is_drawn=True),
    SectionKind("paper-text", N_("Results in words"), manuscript.text_sections, suits_a_paper),
    SectionKind("flow", N_("Flow of the counts"), manuscript.flow_sections, suits_a_paper),
    SectionKind("paper-table", N_("Table for a paper"), manuscript.table_sections, suits_a_paper),
    SectionKind("other-models", N_("Results for each other model"), _other_models,
                lambda analysis: results.rivals(analysis) or model_pairs(analysis), needs_labels=False),
    SectionKind("then-and-now", N_("Then and now"), refresh.sections, then_and_now, needs_labels=False),
    SectionKind("corrections", N_("Labels checked by hand"), corrections.sections,
                lambda analysis: analysis.choices.all_corrections, needs_labels=False),
    SectionKind("sets", N_("Sets"), sets.sections,
                lambda analysis: analysis.choices.has_sets, needs_labels=False),
    SectionKind("bands", N_("Score bands"), score_bands.sections, score_bands.has_bands, needs_labels=False),
    SectionKind("ks", N_("KS plot"), score_bands.ks_sections, has_threshold, is_drawn=True),
    SectionKind("segment-thresholds", N_("A threshold for each segment"), segment_thresholds.sections,
                lambda analysis: analysis.choices.threshold_by.column, needs_labels=False),
    SectionKind("uncertainty", N_("Uncertainty"), uncertainty.sections),
    SectionKind("combination", N_("Combined markers"), combination.sections,
                lambda analysis: analysis.choices.combining.is_on, needs_labels=False),
    SectionKind("models", N_("Models compared"), _models,
                lambda analysis: pairs_of(analysis) or model_pairs(analysis)),
    SectionKind("model-tests", N_("Tests between models"), _model_tests,
                lambda analysis: _has_tests(analysis) or model_pairs(analysis)),
    SectionKind("threshold-tests", N_("Tests at the thresholds"), comparison.threshold_test_sections,
                _has_tests),
    SectionKind("swap-sets", N_("Swap sets"), swaps.sections, swaps.swaps_of, needs_labels=False),
    SectionKind("folds", N_("Folds"), folds.sections, lambda analysis: analysis.choices.roles.folds),
    SectionKind("segments", N_("Segments"), segments.sections, _has_splits),
    SectionKind("ratios", N_("Ratios against a reference group"), ratios.sections, ratios.has_reference,
                needs_labels=False),
    SectionKind(weak_spots.SECTION, N_("Weak spots"), weak_spots.sections, weak_spots.are_wanted),
    SectionKind("calibration", N_("Calibration"), calibration.sections, calibration.has_probabilities),
    SectionKind("gains", N_("Gains and lift"), calibration.gains_sections, calibration.with_gains),
    SectionKind("tally", N_("Tally"), tally.sections,
                lambda analysis: analysis.predictions.tally is not None, needs_labels=False),
    SectionKind("methods", N_("Methods"), None, needs_labels=False),
    SectionKind("record", N_("Record"), None, needs_labels=False),  # every report has it
)}
# fmt: on


def _has_more_than_rates(analysis: Analysis) -> object:
    choices = analysis.choices
    has_money = choices.costs or choices.amount or choices.volume
    return has_money or choices.decision.review or analysis.predictions.unlabelled


def _has_more_metrics(analysis: Analysis) -> object:
    return analysis.choices.decision.pins or analysis.choices.uncertainty.partial


# A paper's pages begin with these, in this order, and each has the form that is given here.
_FORMS_IN_A_PAPER = {
    **{
        key: SECTIONS[key].write
        for key in ("note", "paper-text", "flow", "paper-table", "combination", "curves")
    },
    "models": paper_forms.model_sections,
    "model-tests": paper_forms.model_test_sections,
    "dot-plot": paper_forms.dot_sections,
    "sets": paper_forms.set_sections,
    "segments": paper_forms.segment_sections,
    "calibration": paper_forms.calibration_sections,
}
# These would repeat its table, so a paper has each only if it has something more to tell, or is named.
_NEEDED_IN_A_PAPER: dict[str, Callable[[Analysis], object]] = {
    "results": _has_more_than_rates,
    "metrics": _has_more_metrics,
    "curves": lambda analysis: not pairs_of(analysis),
    "scores": lambda _analysis: False,
    "bands": lambda analysis: analysis.choices.bands,
    "uncertainty": lambda analysis: any(point.guarantee for point in all_points(analysis)),
}


@dataclass(frozen=True)
class ReadyChoice:
    name: str
    sections: tuple[str, ...]


def _all_but(*keys: str) -> tuple[str, ...]:
    return tuple(key for key in SECTIONS if key not in keys)


READY_CHOICES = {
    # What does not fit on the page is left out, from the end of this list.
    ONE_PAGE: ReadyChoice(
        N_("One page for a committee"),
        (
            "results",
            "then-and-now",
            "corrections",
            "sets",
            "segment-thresholds",
            "note",
            "combination",
            "models",
            "curves",
        ),
    ),
    PAPER: ReadyChoice(
        N_("A paper"), _all_but("other-models", "threshold-tests", "swap-sets", "gains", "ks")
    ),
    "everything": ReadyChoice(N_("Everything"), _all_but()),
}
_OF_FIELD = {
    "medicine": (PAPER,),
    "credit": _all_but("paper-text", "paper-table", "flow", "dot-plot", "other-models", "threshold-tests"),
}
_LENDERS_PAGE = (
    "summary",
    "bands",
    "swap-sets",
    "ratios",
    "then-and-now",
    "corrections",
    "note",
    "combination",
)


def asked_for(keys: tuple[str, ...]) -> tuple[str, ...]:
    """The keys that the user gave, or else those of the field."""
    return keys or _OF_FIELD.get(field(), ("everything",))


def section_keys(keys: Iterable[str]) -> list[str]:
    """Put its sections in the place of each ready choice. An unknown key raises InputError."""
    found: list[str] = []
    for key in keys:
        if key not in READY_CHOICES and key not in SECTIONS:
            raise InputError(
                "unknown_section",
                "A report has no section {name}; choose from {names}.",
                option="--sections",
                name=quoted(key),
                names=", ".join([*READY_CHOICES, *SECTIONS]),
            )
        if key == ONE_PAGE and field() == "credit":
            found += _LENDERS_PAGE
        else:
            found += READY_CHOICES[key].sections if key in READY_CHOICES else [key]
    return found


def is_paper(analysis: Analysis) -> bool:
    """Whether the report's pages are laid out as a paper, around its text and its table."""
    asked = {*asked_for(analysis.choices.report.sections)}
    is_ticked = {"paper-text", "paper-table"} <= asked and not {"results", "metrics"} <= asked
    if not ((PAPER in asked or is_ticked) and "everything" not in asked and suits_a_paper(analysis)):
        return False
    return (
        not analysis.basis.focus and analysis.predictions.size > 0 and analysis.chosen.outcome.main.is_reached
    )


def repeated_in_a_paper(analysis: Analysis) -> set[str]:
    """The keys of the sections that a paper's pages do without."""
    named = analysis.choices.report.sections
    needs = _NEEDED_IN_A_PAPER.items() if is_paper(analysis) else ()
    return {key for key, is_needed in needs if key not in named and not is_needed(analysis)}


def chosen_sections(analysis: Analysis, on_pages: bool = False) -> list[SectionKind]:
    """The sections that are asked for and apply, in the order of the report."""
    keys, kinds = {*section_keys(asked_for(analysis.choices.report.sections))}, SECTIONS
    if on_pages and is_paper(analysis):
        keys -= repeated_in_a_paper(analysis)
        kinds = {key: replace(SECTIONS[key], write=write) for key, write in _FORMS_IN_A_PAPER.items()}
        kinds |= {key: kind for key, kind in SECTIONS.items() if key not in kinds}
    return [kind for key, kind in kinds.items() if key in keys and kind.is_offered(analysis)]
