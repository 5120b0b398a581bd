"""A multilabel project's rule for rows with no labels: each label is a model of two classes."""

from dataclasses import replace

from evalgui.analysis.choice_parts.model_names import ModelName
from evalgui.analysis.choices import Choices, Decision
from evalgui.predictions.class_model import model_name
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.roles.pairing import pair_columns
from evalgui.progress import unwatched
from evalgui.tables.table import Table, name_key


def lacks_every_label(roles: Roles, table: Table) -> bool:
    """Whether each label column of these multilabel roles is absent from the table, or blank."""
    columns, labels = Columns(table, unwatched), set(map(name_key, roles.labels))
    present = (name for name in columns.names if name_key(name) in labels)
    return not any(columns.sketch(name).sample or columns.classes(name).names for name in present)


def label_scores(saved: Choices) -> dict[str, str]:
    """Each label's score column in the model in view. It is empty unless each has one of its own."""
    roles, labels = saved.roles, list(saved.approval.targets if saved.approval else ())
    if roles.task != "multilabel" or not labels or roles.models_in or roles.score_is == "logits":
        return {}
    models: dict[str, tuple[str, ...]] = {}
    for start in range(0, len(roles.scores), len(labels)):
        columns = roles.scores[start : start + len(labels)]
        models[model_name(columns, list(models))] = columns
    pairs = pair_columns(labels, models.get(saved.model, ()) if saved.model else roles.scores)
    return {label: pairs[label] for label in labels} if len(set(pairs.values())) == len(labels) else {}


def with_labels_apart(saved: Choices) -> Choices:
    """Each label's score column takes over its thresholds and its name. Other projects stay as they are."""
    if not (scores := label_scores(saved)) or saved.approval is None:
        return saved
    roles = replace(saved.roles, task="binary", scores=tuple(scores.values()), score_is="raw")
    approved = {scores[label]: one for label, one in saved.approval.targets.items()}
    return replace(
        saved,
        roles=replace(roles, labels=(), positives=(), joined=(), own_rows=True, no_labels=True),
        lower_is_positive=frozenset(scores[one] for one in scores if saved.is_lower_positive(one)) or False,
        for_all=Decision(),
        decisions={column: saved.decision_for(label) for label, column in scores.items()},
        target=roles.scores[0],
        model=None,
        rival_rules={},
        model_names=tuple(ModelName(column, label) for label, column in scores.items()),
        corrections=(),
        new_corrections=(),
        approval=replace(saved.approval, targets=approved, rivals={}),
    )
