"""Whether a target's probabilities can be believed, under the chosen weights and prevalence."""

import math

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.banding import Binning
from evalgui.analysis.combining.held_out_target import held_out_target
from evalgui.analysis.lazy import Memo
from evalgui.analysis.number_text import count_text, percent_text, threshold_text
from evalgui.analysis.target import Target, no_rows_of
from evalgui.analysis.uncertainty.interval_sample import evidence_of
from evalgui.core.calibration import reliability
from evalgui.core.calibration.benefit import decision_curve
from evalgui.core.calibration.calibration_intervals import benefit_interval, bin_intervals, estimate_interval
from evalgui.core.calibration.fit import Fit, Runs, class_runs, fit
from evalgui.core.calibration.means import Means, means
from evalgui.core.calibration.reliability import Bin, Losses
from evalgui.core.calibration.smooth import FEWEST_CASES, SmoothCurve, smooth_curve
from evalgui.core.metrics import NO_LABELS
from evalgui.core.uncertainty.cell_sums import cells_along, cells_at
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, Message, quoted
from evalgui.progress import Progress, stage, unwatched

BINNINGS: dict[Binning, str] = {"width": N_("Equal widths"), "count": N_("Equal counts")}
_TOPS = {"width": reliability.equal_widths, "count": reliability.equal_counts}


def why_no_probabilities(analysis: Analysis, target: Target) -> Message | None:
    """The reason that calibration and net benefit do not apply."""
    if not target.has_scores:
        return Message("no_scores", "There are only predicted classes, and no probabilities to check.")
    if not target.ranking.has_labels:
        return NO_LABELS
    if not target.subject.ranking.total:
        return no_rows_of(target.name)
    is_multiclass = analysis.predictions.task == "multiclass"
    # A class or a segment whose logits happen to stay between 0 and 1 has no probabilities either.
    everywhere = (*analysis.whole.targets.values(), *analysis.chosen.targets.values())
    for other in (one for one in everywhere if is_multiclass or one.name == target.name):
        if (ranking := other.subject.ranking).has_grades:
            return Message(
                "not_probabilities",
                "{name} holds grades, not probabilities, so calibration and net benefit do not apply.",
                name=quoted(analysis.title_of(other.name)),
            )
        if not ranking.holds_probabilities:
            low, high = (threshold_text(score, ranking) for score in ranking.score_range)
            return Message(
                "not_probabilities",
                "The scores of {name} range from {low} to {high}, so they are not probabilities. "
                "Calibration and net benefit read a score of 0.8 as an 80% chance, and so do not apply.",
                name=quoted(analysis.title_of(other.name)),
                low=low,
                high=high,
            )
    if is_multiclass and target.subject.lower_is_positive:
        return Message(
            "not_probabilities",
            "The lowest score wins, so the scores are not the probabilities of their classes."
            " Calibration and net benefit do not apply.",
        )
    return None


def mix_note(target: Target) -> Message | None:
    if target.prevalence is None:
        return None
    return Message(
        "rescaled",
        "These figures use the classes rescaled to {share} positives; the scores are not adjusted.",
        share=percent_text(target.prevalence),
    )


class Assessment:
    """The calibration of a target with probabilities. Each part is computed when first asked for."""

    def __init__(self, analysis: Analysis, target: Target) -> None:
        # A fit is always calibrated on its own rows, so those are judged by their cross-validated scores.
        self._asked_about, self.target = target, held_out_target(target)
        self.ranking, self.is_cross_validated = self.target.ranking, self.target is not target
        self.confidence = analysis.choices.uncertainty.confidence
        self.mix_note = mix_note(target)
        self._memo = Memo()

    def is_of(self, analysis: Analysis) -> bool:
        return (
            analysis.target is self._asked_about
            and analysis.choices.uncertainty.confidence == self.confidence
        )

    def compute(self, binning: Binning = "width", progress: Progress = unwatched) -> "Assessment":
        self.losses(stage(progress, 0, 0.2))
        self.means(stage(progress, 0.2, 0.45))
        self.fit(stage(progress, 0.45, 0.75))
        self.smooth()
        self.bins(binning, stage(progress, 0.8, 0.9))
        self.benefit_intervals(stage(progress, 0.9, 1))
        return self

    def losses(self, progress: Progress = unwatched) -> Losses:
        return self._memo("losses", lambda: reliability.losses(self.ranking, progress))

    def means(self, progress: Progress = unwatched) -> Means:
        subject = self.target.subject
        return self._memo("means", lambda: means(self.ranking, subject.sample, self.confidence, progress))

    def _runs(self, progress: Progress = unwatched) -> list[Runs]:
        return self._memo("runs", lambda: class_runs(self.ranking, progress))

    def smooth(self) -> SmoothCurve | None:
        if self.fit()[0].slope.reason:
            return None
        sample, scale = self.target.subject.sample, self.ranking.scale
        return self._memo("smooth", lambda: smooth_curve(self._runs(), sample, scale, self.confidence))

    def benefit_intervals(self, progress: Progress = unwatched) -> list[Interval]:
        """Give the interval of the model's net benefit at each risk of `decision_curve`."""
        return self._memo("benefit", lambda: self._benefit_intervals(progress))

    def _benefit_intervals(self, progress: Progress) -> list[Interval]:
        (sample, prevalence), curve = evidence_of(self.target), decision_curve(self.ranking)
        each = zip(cells_along(sample, curve.levels, progress), curve.risks.tolist(), strict=True)
        return [benefit_interval(cells, risk, prevalence, self.confidence) for cells, risk in each]

    def benefit_interval_at(self, threshold: float) -> Interval:
        sample, prevalence = evidence_of(self.target)
        risk = float(reliability.probability(self.ranking, self.ranking.turn(threshold)))
        return benefit_interval(cells_at(sample, threshold), risk, prevalence, self.confidence)

    def fit(self, progress: Progress = unwatched) -> tuple[Fit, dict[str, Interval]]:
        """Fit the calibration line, and give the intervals of its `slope` and `intercept`."""
        return self._memo("fit", lambda: self._fit(progress))

    def _fit(self, progress: Progress) -> tuple[Fit, dict[str, Interval]]:
        runs = self._runs(progress)
        found, sample = fit(self.ranking, runs), self.target.subject.sample
        return found, {
            key: estimate_interval(estimate, runs, sample, self.ranking.scale, self.confidence)
            for key, estimate in (("slope", found.slope), ("intercept", found.intercept))
        }

    def bins(self, binning: Binning = "width", progress: Progress = unwatched) -> list[tuple[Bin, Interval]]:
        return self._memo(binning, lambda: self._bins(binning, progress))

    def _bins(self, binning: Binning, progress: Progress) -> list[tuple[Bin, Interval]]:
        found = reliability.bins(self.ranking, _TOPS[binning](self.ranking), stage(progress, 0, 0.5))
        sample, prevalence = self.target.subject.sample, self.target.prevalence
        intervals = bin_intervals(sample, found, prevalence, self.confidence, stage(progress, 0.5, 1))
        return list(zip(found, intervals, strict=True))

    def intervals(self) -> list[Interval]:
        """List the intervals of the figures, of each bin of equal width and of the net benefit."""
        figures = (*self.means().intervals.values(), *self.fit()[1].values())
        return [*figures, *(limits for _bin, limits in self.bins()), *self.benefit_intervals()]

    @property
    def why_no_log_loss(self) -> Message | None:
        if math.isfinite(self.losses().log_loss):
            return None
        return Message(
            "infinite_log_loss",
            "The log loss is infinite, because a probability of exactly 0 or 1 was wrong (cases: {count}).",
            count=count_text(reliability.certainties(self.ranking).wrong),
        )

    @property
    def why_no_smooth_curve(self) -> Message | None:
        if self.smooth():
            return None
        template = N_("A smooth curve needs a slope, varied probabilities and {least} cases of each class.")
        return Message("no_smooth_curve", template, least=FEWEST_CASES)

    @property
    def notes(self) -> list[Message]:
        """What a reader of these figures has to know."""
        subject, found = self.target.subject, [self.mix_note]
        if self.is_cross_validated:
            template = N_(
                "Calibration is judged by cross-validation: each probability is from a fit that left its "
                "row out."
            )
            found.append(Message("cross_validated", template))
        if subject.lower_is_positive:
            template = N_("Lower means positive, so the probability of {positive} is 1 minus the score.")
            found.append(Message("one_minus_score", template, positive=quoted(subject.positive)))
        if subject.predictions.groups_of(subject.name):
            template = N_("This tally's scores are rounded, so calibration and net benefit are approximate.")
            found.append(Message("approximate", template))
        found.append(self.why_no_log_loss)
        if certain := sum(reliability.certainties(self.ranking)):
            template = N_(
                "The slope, intercept and smooth curve leave out probabilities of exactly 0 or 1"
                " (cases: {count})."
            )
            found.append(Message("certainties_left_out", template, count=count_text(certain)))
        return [note for note in found if note]
