"""A threshold for each segment in a report. docs/money.md lists the public JSON keys."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.segments.threshold_gain import gains_of
from evalgui.messages import _
from evalgui.progress import Progress, in_stages
from evalgui.report.json_values import Json, counts_and_metrics
from evalgui.report.parts import Section
from evalgui.views.segments.threshold_notices import fallbacks_of
from evalgui.views.segments.threshold_view import thresholds_view


def _names(analysis: Analysis) -> list[str]:
    return list(analysis.targets) if analysis.choices.threshold_by.column else []


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    found = []
    for name, part in in_stages(_names(analysis), progress):
        view = thresholds_view(analysis, name, part)
        title = _("{name}: a threshold for each segment").format(name=analysis.title_of(name))
        tables = [grid for grid in (view.thresholds, view.gains) if grid.rows]
        found.append(Section(title, [*tables, *view.notes]))
    return found


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    choices = analysis.choices
    for name, part in in_stages(_names(analysis), progress):
        outcome = analysis.whole.nearest_outcome(name)
        if (own := outcome.main.own) is None:
            continue
        report["models"][name]["threshold_by"] = {
            "column": own.rule.column,
            "shared_budget": own.is_shared,
            "gap": own.gap if own.is_shared else None,
            "fallbacks": fallbacks_of(own, outcome.target),
            "against_common": [
                {
                    "judged_on": gain.judged_on,
                    "set": gain.set_name,
                    "common": counts_and_metrics(gain.common, choices, outcome.parameters),
                    "by_segment": counts_and_metrics(gain.own, choices, outcome.parameters),
                }
                for gain in gains_of(analysis.whole, name, part)
            ],
        }
