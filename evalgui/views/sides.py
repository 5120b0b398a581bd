"""What people call the two sides of a question: a given name, the file's own, or positives and negatives."""

from dataclasses import dataclass

from evalgui.analysis.choices import Choices
from evalgui.analysis.subject import Subject
from evalgui.glossary import capitalised
from evalgui.messages import _
from evalgui.predictions.roles.conventions import all_but, is_all_but
from evalgui.tables.values import class_key

_CODES = ({"1", "0"}, {"1", "-1"}, {"true", "false"})


@dataclass(frozen=True)
class Side:
    is_positive: bool
    value: str  # in the file
    name: str | None  # None where the value is only a code, and the user has given no name

    @property
    def word(self) -> str:
        """What one row of this class is: "Cancer", or "positive"."""
        return self.name or (_("positive") if self.is_positive else _("negative"))

    @property
    def phrase(self) -> str:
        """The whole class within a sentence: "Cancer", or "positives (1)"."""
        template = _("positives ({value})") if self.is_positive else _("negatives ({value})")
        return self.name or template.format(value=self.value)

    @property
    def title(self) -> str:
        """The whole class in a legend or a heading."""
        return self.name or capitalised(self.phrase)

    @property
    def predicted(self) -> str:
        """The heading of the rows that are given this class."""
        if self.name:
            return _("Predicted {name}").format(name=self.name)
        return _("Predicted positive") if self.is_positive else _("Predicted negative")


def sides_of(subject: Subject, choices: Choices) -> tuple[Side, Side]:
    """Return the positive side and then the negative one."""
    positive, negative = subject.positive, str(subject.negative)
    are_codes = {class_key(positive), class_key(negative)} in _CODES
    names = {} if are_codes else {positive: positive, negative: negative}
    if is_all_but(negative, positive) and negative not in subject.predictions.negative_classes:
        names[negative] = all_but(positive)  # the language may have changed since the file was read
    names |= {one.value: one.name for one in choices.class_names}
    return Side(True, positive, names.get(positive)), Side(False, negative, names.get(negative))
