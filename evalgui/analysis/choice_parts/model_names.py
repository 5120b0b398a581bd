"""The names that the user gives to models or markers. They are shown to people, and never stand in data."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from evalgui.messages import InputError, quoted


@dataclass(frozen=True)
class ModelName:
    model: str  # as the data has it
    name: str

    def __str__(self) -> str:
        return f"{self.model}={self.name}"


def parse_model_name(text: str) -> ModelName:
    model, _sign, name = (part.strip() for part in text.partition("="))
    if not (model and name):
        raise InputError(
            "bad_model_name",
            "{text} does not name a model; write MODEL=NAME, such as ca199=CA19-9.",
            text=quoted(text),
        )
    return ModelName(model, name)


def split_after_model(one: ModelName, models: Collection[str]) -> ModelName:
    """A model's own name may hold an equals sign, as in C=0.1, which only the data can tell."""
    starts = [model for model in models if str(one).startswith(f"{model}=")]
    if one.model in models or not starts:
        return one
    model = max(starts, key=len)
    return ModelName(model, str(one)[len(model) + 1 :].strip())


def distinct_names(given: Mapping[str, str], models: Collection[str]) -> tuple[ModelName, ...]:
    """Keep the names that change something, and refuse two models that a reader could not tell apart."""
    titles = [given.get(model) or model for model in models]
    if twice := next((title for title in titles if titles.count(title) > 1), None):
        raise InputError(
            "same_model_name",
            "Two models would be called {name}; give each its own name.",
            option="--model-name",
            name=quoted(twice),
        )
    return tuple(ModelName(*pair) for pair in zip(models, titles, strict=True) if pair[0] != pair[1])
