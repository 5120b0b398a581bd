import gc
import threading
import weakref

import numpy as np
import pytest

from evalgui.analysis import head_start
from evalgui.analysis.analysing import analyse, analyse_again
from evalgui.analysis.choices import Choices
from evalgui.progress import Cancelled, unwatched
from evalgui.tables.table import FileSource

CUT_LABEL = "label,score,target\n1,.9,1\n0,.2,0\n1,.6,0\n0,.4,1\n"


def again(first):
    return analyse_again(first.choices.with_threshold(0.3), first.predictions.given_roles, unwatched)


def test_reading_again_keeps_the_notices_of_inference(write):
    second = again(analyse(Choices(FileSource(write(CUT_LABEL)))))
    assert [found.message.code for found in second.predictions.findings] == ["label_is_prediction"]
    assert second.outcome.threshold == 0.3


def test_reading_again_keeps_the_roles_where_inference_would_now_differ(write):
    path = write(CUT_LABEL)
    first = analyse(Choices(FileSource(path)))
    path.write_text(CUT_LABEL + "1,.1,0\n")
    second = again(first)
    assert (second.choices.roles.labels, second.predictions.size) == (("target",), 5)


def test_a_cancelled_head_start_lets_go_of_its_data(write, monkeypatch):
    held, started = [], threading.Event()

    def endless(_choices, _previous, progress):
        cells = np.zeros(3)
        held.append(weakref.ref(cells))
        started.set()
        while True:
            progress(0)

    def cancel(_share):
        raise Cancelled

    monkeypatch.setattr(head_start, "analyse_for_window", endless)
    start = head_start.HeadStart(Choices(FileSource(write(CUT_LABEL))))
    started.wait()
    with pytest.raises(Cancelled):
        start.result(cancel)
    for thread in threading.enumerate():
        if thread.name == "evalgui-head-start":
            thread.join()
    gc.collect()
    assert held[0]() is None
