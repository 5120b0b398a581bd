"""Changes to the models of many classes or labels, and to whose thresholds they have."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison.choosing import files_in_use
from evalgui.predictions.class_model import model_name
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles.predicted_column import share_classes
from evalgui.predictions.roles.score_columns import class_columns, named_scores
from evalgui.progress import unwatched
from evalgui.tables.name_hints import Hint


def further_models(analysis: Analysis) -> dict[str, Roles]:
    """Name the models in the unused columns, going by the first rows, each with the roles that add it."""
    predictions, roles = analysis.first_file.predictions, analysis.choices.roles
    if predictions.model_rows:
        return {}
    reading = Reading(Columns(predictions.table, unwatched), roles)
    classes, found = predictions.classes, dict[str, Roles]()
    vectors = [[name] for name in named_scores(reading) if reading.columns.sketch(name).is_vector]
    for names in (*class_columns(reading, classes), *vectors) if roles.scores else ():
        if len(names) in (1, len(classes)) and predictions.confidence is None:
            found[model_name(names, list(found))] = replace(roles, scores=(*roles.scores, *names))
    if roles.predicted and not predictions.scores:
        hard = reading.free_columns(Hint.PREDICTED)
        if predictions.task == "multiclass":
            hard = [
                n
                for n in reading.free_columns()
                if share_classes(reading.columns.sketch(n).class_names, classes)
            ]
        found |= {name: replace(roles, also_predicted=(*roles.also_predicted, name)) for name in hard}
    return found


def without_class_model(analysis: Analysis, model: str) -> Choices:
    """Remove a model, and also its joined file if no other column of that is in use."""
    rows, choices = analysis.first_file.predictions, analysis.choices
    if model == choices.model:
        choices = choices.showing(next(iter(choices.rival_rules)))
    roles, gone = choices.roles, {*rows.score_columns[model], *rows.showing(model).own_scores}
    scores = tuple(name for name in roles.scores if name not in gone)
    predicted, further = roles.predicted, [name for name in roles.also_predicted if name not in gone]
    if model == rows.class_models[0]:  # the column of predictions goes with the first model
        predicted = None if scores else further.pop(0)
    joined = files_in_use(analysis, [*scores, predicted, *further])
    rivals = {name: rules for name, rules in choices.rival_rules.items() if name != model}
    return replace(choices, rival_rules=rivals).with_same_scores(
        scores=scores, predicted=predicted, also_predicted=tuple(further), joined=joined
    )


def has_goal_of_its_own(choices: Choices) -> bool:
    """Whether one goal sets every threshold of the model in view, and some other model lacks it."""
    rule = choices.shared_rule
    others = (choices.with_rules(rules).shared_rule for rules in choices.rival_rules.values())
    return rule.goal is not None and rule.threshold is None and any(other != rule for other in others)


def with_rules_for_all(choices: Choices) -> Choices:
    """Give every model the thresholds and goals of the one in view. Its locks stay its own."""
    return replace(
        choices, rival_rules=dict.fromkeys(choices.rival_rules, choices.unlocked(choices.decisions).rules)
    )
