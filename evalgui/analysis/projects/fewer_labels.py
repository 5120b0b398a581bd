"""A multilabel project, narrowed to the labels that `--label` names."""

from dataclasses import replace

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Choices
from evalgui.analysis.options.option import Given
from evalgui.progress import Progress
from evalgui.tables.table import name_key


def with_fewer_labels(saved: Choices, given: Given, progress: Progress) -> Choices:
    """Each label keeps its score and its decision. One alone is a model of two classes."""
    roles, typed = saved.roles, list(given.get("label", ()))
    places = {name_key(label): at for at, label in enumerate(roles.labels)}
    is_fewer = typed and set(map(name_key, typed)) < places.keys() and len(roles.labels) == len(roles.scores)
    if roles.task != "multilabel" or not is_fewer:
        return saved
    whole = analyse(saved, None, progress)  # only the reading says what each label is called
    saved, names, kept = whole.choices, list(whole.targets), [places[name_key(label)] for label in typed]
    scores, is_alone = tuple(saved.roles.scores[at] for at in kept), len(kept) == 1
    new_names = {names[at]: scores[0] if is_alone else names[at] for at in kept}
    if approval := saved.approval:
        approved = {new_names[name]: one for name, one in approval.targets.items() if name in new_names}
        approval = replace(approval, targets=approved)
    return replace(
        saved,
        roles=replace(
            saved.roles, task="binary" if is_alone else "multilabel", labels=tuple(typed), scores=scores
        ),
        decisions={new_names[name]: one for name, one in saved.decisions.items() if name in new_names},
        target=new_names.get(saved.target or ""),
        approval=approval,
        is_resolved=False,
        left_behind=frozenset(one.value for one in saved.class_names),
    )
