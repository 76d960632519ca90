"""A fault in an author's text is reported with its file and line, whichever stage finds it."""

import pytest
from studies import models, small_table, write_study

import statreport as sr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# A {#sec-a}\n\nWords.\n\n## B {#sec-a}", "more.md, line 1 and more.md, line 5: two parts"),
        ("Words.\n\n$$x$$ {#eq-ols}", "and more.md, line 3: two parts"),
        ("|a|\n|-|\n|1|\n\n: Mine {#tbl-errors}", 'more.md, line 5: "tbl-errors" is the key of a generated'),
        ("Words.\n\nAnd $\\foo = {{ seed }}$.", "more.md, line 3: the formula"),
        ("Words.\n\n$$\n\\frac{1\n$$", "more.md, line 3: the formula"),
        ("---\ntitle: Mine\n---\n\nWords.", "more.md, line 1: the YAML header"),
    ],
)
def test_the_error_names_the_line(tmp_path, text, message):
    config = {"formula": "y ~ x", "data": {"train": 0.8}, "paper": {"figures": []}}
    study = write_study(tmp_path, small_table(), models=models("lm"), sections={"more": "more.md"}, **config)
    (study / "more.md").write_text(text)
    with pytest.raises(sr.InputError, match=message):
        sr.build(study, tmp_path / "out", "docx")
