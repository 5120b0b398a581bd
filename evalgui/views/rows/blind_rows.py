"""The rows of a queue that are still to be read. Nothing that the model said of them is shown."""

from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.checking.marking import marks_of
from evalgui.analysis.checking.queue import Queue
from evalgui.core.arrays import Integers
from evalgui.messages import N_, _
from evalgui.predictions.predictions import Predictions
from evalgui.tables.name_hints import MODEL_OUTPUT, hint_of, words_of
from evalgui.views.rows.combined_column import combined_column
from evalgui.views.rows.selections import NoticeRows, Selection

# Columns with these words tend to repeat the decision, or to say whether it was right.
_TELLING = {"decision", "flagged", "correct", "error", "loss", "residual", "rank", "logit"}


@dataclass(frozen=True, eq=False)
class BlindRows(NoticeRows):
    queue: Queue
    among: Predictions
    target: str | None

    def title(self, analysis: Analysis) -> str:
        return _("Sample to label") if self.queue.draw.is_unlabelled else _("Blind sample")

    def applies(self, analysis: Analysis) -> bool:
        return analysis.rows_in_view is self.among and analysis.choices.target == self.target

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        return (N_("in random order"),)

    def after_reload(self, before: Analysis, after: Analysis) -> Selection | None:
        return None

    def hidden_columns(self, analysis: Analysis) -> set[str]:
        predictions = analysis.predictions
        roles = predictions.roles
        outputs = {*roles.scores, *roles.also_predicted, *filter(None, [roles.predicted])}
        outputs |= set(combined_column(predictions))
        outputs |= {name for columns in predictions.score_columns.values() for name in columns}
        for name in set(predictions.table.names) - set(roles.labels):
            if hint_of(name) & MODEL_OUTPUT or _TELLING.intersection(words_of(name)):
                outputs.add(name)
        return outputs


def blind_rows(analysis: Analysis, queue: Queue) -> BlindRows:
    unread: Integers = queue.unread(marks_of(analysis))
    return BlindRows(unread, queue, analysis.rows_in_view, analysis.choices.target)
