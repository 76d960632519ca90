"""A rebuild gives what a fresh build gives, whatever the edit."""

import os
import subprocess
import sys
import time
from itertools import takewhile

import pytest
from studies import models, small_table, write_study

from statreport.errors import InputError
from statreport.output.build import Builder
from statreport.study import methods


def replace(file, old, new):
    """An edit that leaves the file's time as it was."""
    text, state = file.read_text("utf-8"), file.stat()
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")
    os.utime(file, ns=(state.st_atime_ns, state.st_mtime_ns))


@pytest.fixture
def study(tmp_path):
    folder = write_study(
        tmp_path / "study",
        small_table(),
        formula="y ~ x + z",
        seed=1,
        data={"train": 0.7},
        variables={"g": {"levels": ["a", "b", "c"]}},
        models=models("lasso", lm={"method": "lm", "formula": "y ~ g"}),
        sections={"introduction": "intro.md"},
        paper={"css": "style.css", "templates": "own"},
        extras={"confint": False},
    )
    (folder / "intro.md").write_text("First words, and {{ models.lasso.test.mse }}.")
    (folder / "style.css").write_text("body { color: navy }")
    (folder / "own/prose/en").mkdir(parents=True)
    (folder / "own/prose/en/conclusion.md").write_text("One ending.")
    return folder


EDITS = [
    ("report.toml", "y ~ x + z", "y ~ x + firm"),
    ("report.toml", "seed = 1", "seed = 2"),
    ("report.toml", "0.7", "0.6"),
    ("report.toml", '"a", "b"', '"b", "a"'),
    ("report.toml", '"method" = "lasso"', '"method" = "ridge"'),
    ("report.toml", "false", "true"),
    ("report.toml", '"confint"', '"robust" = "~count", "confint"'),
    ("data.csv", ",a,", ",b,"),
    ("intro.md", "First", "Other"),
    ("style.css", "navy", "teal"),
    ("own/prose/en/conclusion.md", "One", "Two"),
]


def files_of(builder):
    return {file.name: file.read_bytes() for file in builder.build().files}


def test_each_kind_of_edit_gives_what_a_fresh_build_gives(study, tmp_path):
    with Builder(study, tmp_path / "kept", "pdf", ()) as builder:
        last = files_of(builder)
        for name, old, new in EDITS:
            replace(study / name, old, new)
            with Builder(study, tmp_path / "fresh", "pdf", ()) as fresh:
                before, last = last, files_of(builder)
                assert last == files_of(fresh), (name, new)
            assert last["report.pdf"] != before["report.pdf"], (name, new)


def test_only_what_an_edit_touches_is_fitted_again(study, tmp_path, monkeypatch):
    fitted = []
    for group, method in methods.METHODS.items():
        monkeypatch.setitem(
            methods.METHODS, group, lambda task, fit=method: fitted.append(task.plan.name) or fit(task)
        )
    with Builder(study, tmp_path / "out", "html", ()) as builder:
        builder.build()
        replace(study / "intro.md", "First", "Other")
        builder.build()
        replace(study / "report.toml", "y ~ x + z", "y ~ x + absent")
        with pytest.raises(InputError):
            builder.build()
        replace(study / "report.toml", "absent", "firm")
        builder.build()
    assert fitted == ["lasso", "lm", "lasso"]


def test_watch_survives_a_bad_edit_and_keeps_the_last_good_paper(study):
    command = [sys.executable, "-m", "statreport", "build", "--watch", "--format", "html"]
    paper = study / "output/study/report.html"
    with subprocess.Popen(
        command, cwd=study, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:

        def said():
            return "".join(takewhile(lambda line: not line.startswith("Watching"), watcher.stdout))

        def save(text):
            (study.parent / "saved.md").write_text(text)
            (study.parent / "saved.md").replace(study / "intro.md")

        try:
            assert "Wrote" in said()
            good = paper.read_text("utf-8")
            save("{{ models.laso }}")
            assert "intro.md" in said()
            assert paper.read_text("utf-8") == good
            save("Mended words.")
            assert "Wrote" in said()
            assert "Mended words." in paper.read_text("utf-8")
        finally:
            watcher.kill()


def test_output_saved_in_the_study_sets_off_no_build(study):
    command = [sys.executable, "-m", "statreport", "build", "--watch", "--format", "html"]
    saved = study / "saved.txt"
    with (
        saved.open("w") as stream,
        subprocess.Popen(command, cwd=study, stdout=stream, stderr=stream) as watcher,
    ):
        try:
            while "Watching" not in saved.read_text() and watcher.poll() is None:
                time.sleep(0.1)
            time.sleep(1)
        finally:
            watcher.kill()
    assert saved.read_text().count("Reading") == 1
