from pathlib import Path

import pandas as pd
import pytest
from markupsafe import Markup

from statreport.errors import InputError
from statreport.paper import allowance
from statreport.paper.sandbox import Sandbox
from statreport.paper.wording import Wording


@pytest.fixture(params=["prose", "page"])
def fill(request, tmp_path, monkeypatch):
    monkeypatch.setattr(allowance, "SECONDS", 0.1)
    (tmp_path / "secret.md").write_text("secret")
    study = tmp_path / "study"
    root = study / "own/prose/en"
    root.mkdir(parents=True)
    (root / "link.md").symlink_to(tmp_path / "secret.md")

    def filled(source):
        (root / "a.md").write_text(source.replace("OUTSIDE", str(tmp_path)))
        context = {"frame": pd.DataFrame({"a": [1]}), "path": Path(tmp_path / "secret.md"), "text": "abc"}
        if request.param == "page":
            return Sandbox([root], study).fill("a.md", context)
        return Wording("en", study, study / "own").template("a.md", context)

    return filled


DOUBLING = "{% set n = namespace(a=START) %}{% for _ in range(60) %}STEP{% endfor %}{{ n.a == n.a[:] }}"


@pytest.mark.parametrize(
    "source",
    [
        "{{ text.__class__ }}",
        "{{ range.__globals__ }}",
        "{{ text | attr('upper') }}",
        "{{ '{0.__class__}'.format(text) }}",
        "{{ frame.to_csv() }}",
        "{{ path.read_text() }}",
        "{{ path }}",
        "{{ self._TemplateReference__context }}",
        "{% include '../../../../secret.md' %}",
        "{% include 'OUTSIDE/secret.md' %}",
        "{% include 'link.md' %}",
        "{% include 'a.md' %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}",
        "{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}",
        "{% set r = range(9999) %}{% for a in r %}{% for b in r if false %}{% endfor %}{% endfor %}",
        "{{ text * 10**10 }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ '%9999999999s' % text }}",
        "{{ text | center(9999999999) }}",
        "{{ text.ljust(9999999999) }}",
        "{% set a = 'a' * 50000 %}{{ a | replace('a', a) }}",
        "{{ " + "(" * 2000 + "1" + ")" * 2000 + " }}",
        DOUBLING.replace("START", "text").replace("STEP", "{% set n.a = n.a ~ n.a %}"),
        DOUBLING.replace("START", "[]").replace("STEP", "{% set n.a = [n.a, n.a] %}"),
        DOUBLING.replace("START", "3").replace("STEP", "{% set n.a = n.a * n.a %}"),
        DOUBLING.replace("START", "text").replace(
            "STEP", "{% set b %}{{ n.a }}{{ n.a }}{% endset %}{% set n.a = b %}"
        ),
    ],
    ids=lambda source: source[:70],
)
def test_a_strangers_template_is_stopped(fill, source):
    with pytest.raises(InputError, match=r"own/prose/en/a\.md"):
        fill(source)


def test_a_page_escapes_text_and_keeps_markup(tmp_path):
    (tmp_path / "base.html").write_text("<p>{% block body %}{% endblock %}</p>")
    (tmp_path / "a.html").write_text('{% extends "base.html" %}{% block body %}{{ a ~ b }}{% endblock %}')
    assert Sandbox([tmp_path]).fill("a.html", {"a": "<i>", "b": Markup("<b>")}) == "<p>&lt;i&gt;<b></p>"
