"""What is said where the models or labels have different rows."""

from evalgui.analysis.analysis import Analysis
from evalgui.messages import N_, Message, _, quoted
from evalgui.views.grid import Entry, count_entry

# Fewer rows than this, or a smaller share of a model's rows, are not worth another notice.
_FEW_ROWS, _SMALL_SHARE = 3, 0.05


def more_rows_alone(analysis: Analysis) -> Message | None:
    """Name the model or label that loses the most rows to the gaps of the others, if those are many."""
    spare, shared = analysis.predictions.spare_rows, analysis.predictions.rows_used
    if not spare:
        return None
    name = max(spare, key=lambda one: len(spare[one]))
    lost = len(spare[name])
    if lost < max(_FEW_ROWS, _SMALL_SHARE * (shared + lost)):
        return None
    template = N_("The models share only {shared:,} rows; {name} has {own:,}.")
    if analysis.predictions.task == "multilabel":
        template = N_("The labels share only {shared:,} rows; {name} has {own:,}.")
    return Message(
        "more_rows_alone", template, shared=shared, name=quoted(analysis.title_of(name)), own=shared + lost
    )


def rows_differ(analysis: Analysis) -> Message | None:
    sizes = [own.rows_used for own in analysis.predictions.by_model.values()]
    if not analysis.predictions.has_own_rows or min(sizes) == analysis.predictions.rows_used:
        return None
    template = N_("Each model is judged on its own rows ({sizes}), so their figures are of different cases.")
    if analysis.predictions.task == "multilabel":
        template = N_("Each label is judged on its own rows ({sizes}).")
    words = N_("{fewest:,} each") if min(sizes) == max(sizes) else N_("{fewest:,} to {most:,}")
    return Message("own_rows", template, sizes=Message("sizes", words, fewest=min(sizes), most=max(sizes)))


def size_sentence(analysis: Analysis, name: str) -> list[str]:
    template = _("{name} is judged on its own rows (n = {count:,}).")
    count = analysis.predictions.of(name).rows_used
    return (
        [template.format(name=quoted(analysis.title_of(name)), count=count)]
        if analysis.predictions.has_own_rows and not analysis.choices.roles.no_labels
        else []
    )


def size_header(analysis: Analysis) -> list[str]:
    """The heading of a table's column of rows, which is needed only where they differ."""
    return ["n"] if analysis.predictions.has_own_rows else []


def size_entry(analysis: Analysis, name: str) -> list[Entry]:
    predictions = analysis.predictions
    return [count_entry(predictions.of(name).rows_used)] if predictions.has_own_rows else []
