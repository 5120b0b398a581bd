import pytest

from evalgui.views.notices import all_notices
from tests.notice_cases import TAGS
from tests.running import analysed


@pytest.mark.parametrize(
    ("without_positives", "code", "words"),
    [
        ([], "rescaled", "Each label's counts are rescaled to 2% positives."),
        (["abuse"], "rescaled", "rescaled to 2% positives, except for “abuse”:"),
        (["spam", "abuse"], "not_rescaled", "The prevalence is not applied"),
    ],
)
def test_a_label_without_positives_is_not_said_to_be_rescaled(tmp_path, without_positives, code, words):
    TAGS.assign(**dict.fromkeys(without_positives, 0)).to_csv(tmp_path / "tags.csv", index=False)
    columns = {"label": ["spam", "abuse"], "score": ["spam_score", "abuse_score"]}
    analysis = analysed(tmp_path / "tags.csv", prevalence=0.02, **columns)
    (message,) = (one.message for one in all_notices(analysis) if one.message.code.endswith("rescaled"))
    assert message.code == code
    assert words in str(message)
