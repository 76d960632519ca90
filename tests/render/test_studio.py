import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from render.sample_document import chart

from statreport.errors import InputError
from statreport.paper.chart import Axis, Panel
from statreport.render.studio import Studio
from statreport.render.worker import Worker


@pytest.fixture(scope="module")
def studio():
    with Studio() as studio:
        yield studio


def test_a_chart_is_drawn_once_for_its_content(studio):
    first = studio.request(chart().graphic, "pdf", "en")
    assert studio.request(chart().graphic, "pdf", "en") is first
    assert first.result().startswith(b"%PDF")
    assert studio.request(chart(height=61).graphic, "pdf", "en").result() != first.result()


def test_an_error_comes_back_and_the_studio_goes_on(studio):
    unprintable = replace(chart().graphic, panels=(Panel((), Axis("\U0010fff0")),))
    with pytest.raises(InputError, match=r"U\+10FFF0"):
        studio.request(unprintable, "pdf", "en").result()
    assert b"<svg" in studio.request(chart().graphic, "svg", "en").result()


def test_a_worker_that_dies_fails_its_calls():
    worker = Worker()
    for call in (worker.call("os:_exit", 3), worker.call("os:getpid")):
        with pytest.raises(RuntimeError, match="exit code 3"):
            call.result(timeout=30)
    assert not worker.alive


def test_printing_in_the_worker_does_not_spoil_its_answers():
    worker = Worker()
    assert worker.call("os:write", 1, b"\n").result() == 1
    assert worker.call("math:sqrt", 4).result() == 2
    worker.close()


def test_a_worker_leaves_no_temporary_files():
    worker = Worker()
    made = Path(worker.call("tempfile:mkdtemp").result())
    assert made.exists()
    worker.close()
    assert not made.parent.exists()


def test_an_unguarded_script_runs_once_and_its_busy_worker_dies_with_it(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/colorsys.py").write_text("raise SystemExit('imported from the study')")
    (tmp_path / "script.py").write_text(
        "import os\n"
        "from statreport.render.worker import Worker\n"
        "worker = Worker()\n"
        "print(worker.call('colorsys:rgb_to_hsv', 0, 0, 0).result()[0], flush=True)\n"
        "worker.call('time:sleep', 100)\n"
        "os._exit(0)\n"
    )
    # The worker shares the script's standard error, so this returns only when both have ended.
    run = subprocess.run(
        [sys.executable, tmp_path / "script.py"],
        cwd=tmp_path / "study",
        capture_output=True,
        text=True,
        timeout=50,
    )
    assert (run.stdout, run.stderr) == ("0.0\n", "")
