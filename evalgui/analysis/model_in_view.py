"""Of several models of many classes or labels, one is in view. The others keep their rules meanwhile."""

from dataclasses import replace

from evalgui.analysis.choices import FURTHER_MODELS, Choices, ModelRules
from evalgui.analysis.known_names import with_known_names
from evalgui.analysis.options.rules import locked_error
from evalgui.predictions.predictions import Predictions, unknown_target
from evalgui.tables.values import class_key


def with_model_in_view(choices: Choices, predictions: Predictions) -> tuple[Choices, Predictions]:
    """Give every model its rules, under the data's names, and turn the rows to the one in view."""
    models, wanted = predictions.class_models, choices.model
    found = next((name for name in models if wanted and class_key(name) == class_key(wanted)), None)
    found = wanted if wanted in models else found
    if wanted and not found and not choices.may_drop(wanted):
        raise unknown_target(wanted, models or list(predictions.scores), "--view-model")
    if not models:
        is_unset = wanted is None and not choices.rival_rules
        return choices if is_unset else replace(choices, model=None, rival_rules={}), predictions
    shown, known = found or models[0], dict(choices.rival_rules)
    if found or not wanted:
        known[shown] = choices.rules
    further = known.get(
        FURTHER_MODELS, choices.rules.without_thresholds() if known.keys() - {shown} else None
    )
    rules = {}
    for name in models:
        own = _own_part(known.get(name) or further or choices.rules, name, predictions)
        resolved = with_known_names(
            choices.with_rules(own), predictions.showing(name), [*predictions.classes]
        )
        rules[name] = resolved.rules
    choices = replace(choices.with_rules(rules.pop(shown)), model=shown, rival_rules=rules)
    return choices, predictions.showing(shown)


def _own_part(rules: ModelRules, model: str, predictions: Predictions) -> ModelRules:
    """Thresholds may be typed for `MODEL` or for `MODEL:LABEL`. Take this model's, and drop the others'."""
    labels = {class_key(name): name for name in predictions.classes}
    for_all, decisions = rules.for_all, dict(rules.decisions)
    for key, typed in rules.decisions.items():
        owners = (name for name in predictions.class_models if f"{key}:".startswith(f"{name}:"))
        if class_key(key) in labels or (owner := max(owners, key=len, default=None)) is None:
            continue
        del decisions[key]
        if key == model:
            for_all = typed
        elif owner == model:
            label = key[len(owner) + 1 :]
            label = labels.get(class_key(label), label)
            if label in decisions and decisions[label].is_locked:
                raise locked_error(label)
            decisions[label] = typed
    return replace(rules, for_all=for_all, decisions=decisions)
