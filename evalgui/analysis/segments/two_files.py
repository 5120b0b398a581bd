"""The first file and the second, counted once for each set of thresholds."""

from evalgui.analysis.segments.results import Group
from evalgui.analysis.segments.second_file import SecondFile
from evalgui.progress import Progress, unwatched


def groups_of(second_file: SecondFile, name: str, progress: Progress = unwatched) -> list[Group]:
    # A second file that is written anew is read anew, and then has another subject.
    subject = second_file.outcomes(name)[1].target.subject
    return second_file.first.memo(("second_file", name, subject), lambda: second_file.groups(name, progress))
