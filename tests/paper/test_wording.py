import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.errors import InputError
from statreport.paper.digits import sensible
from statreport.paper.document import Equation, Math, Number, Paragraph, Styled
from statreport.paper.plain import plain_text
from statreport.paper.wording import Wording

ENGLISH = Wording()
RESULTS = {
    "models": {
        "lasso": {"test": {"mse": 4.519412}, "by_ncomp": {"2": 0.5}},
        "items": {"values": 3, "coefficients": {"(Intercept)": -1.23456, "aliased": None}},
    }
}


def said(text, **context):
    return plain_text(ENGLISH.line(text, RESULTS | context))


@pytest.mark.parametrize(
    "label",
    ["<i>x</i> 5% & a_b", "{{ 7*7 }}", "$x$", "*a*", "@tbl-x", "[a](http://b)", "# h", "a--b", "[^1]"],
)
@pytest.mark.parametrize(
    "template",
    ["{{ x }}", "{{ x ~ '' }}", "{{ [x] | series }}", "{% macro m(a) %}{{ a }}{% endmacro %}{{ m(x) ~ '' }}"],
)
def test_what_is_interpolated_stays_text(label, template):
    assert ENGLISH.markdown(template, {"x": label}) == (Paragraph((label,)),)


@given(st.text("ab*_`$@[]()<>&#{}%\\|!^~-", min_size=1))
def test_any_label_comes_back_whole(label):
    assert ENGLISH.line("*{{ x }}*", {"x": label}) == (Styled("emphasis", (label,)),)


def test_a_label_cannot_start_a_new_block():
    assert ENGLISH.markdown("{{ x }}", {"x": "a\n\n# b"}) == (Paragraph(("a # b",)),)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ models.lasso.test.mse }}", "4.5194"),
        ('{{ models.items.coefficients["(Intercept)"] }}', "−1.2346"),
        ("{{ models.items.values }} {{ models.items.coefficients.aliased }}", "3 NA"),
        ("{{ models.lasso.by_ncomp.2 | percent(0) }}", "50%"),
        ("{% for name, _ in models.items() %}{{ name }} {% endfor %}", "lasso items "),
        ("{{ models.ridge.test.mse is defined }} {{ models.ridge.x | default('none') }}", "FALSE none"),
        ("{{ 0.00003 }} {{ 0.00034 }} {{ 0.003 | decimals(2) }}", "3.00 × 10⁻⁵ 0.00034 0.0030"),
        ("{{ 14255.31 }} {{ 3133 | count }} {{ 123456 | signif(2) }}", "14,255.3 3,133 120,000"),
        ("{{ 0.0321 | p }}, {{ 1e-9 | p }}, {{ 0.0321 | p_is }}", "0.032, < 0.001, = 0.032"),
        ("{{ 3 | words | capital }} or {{ 1047 | words }}", "Three or 1,047"),
        ("{{ ['a', 'b', 'c'] | series('or') }}", "a, b or c"),
        ("{{ range(9) | series(limit=2) }}", "0, 1 and seven others"),
        ("$5 and $10", "$5 and $10"),
    ],
)
def test_live_numbers_and_filters(template, expected):
    assert said(template) == expected


def test_numpy_scalars_are_numbers():
    assert said("{{ a }} {{ b }} {{ c }}", a=np.float32(0.5), b=np.int64(7), c=np.True_) == "0.5000 7 TRUE"


@given(st.floats(1e-300, 1e300), st.integers(1, 10))
def test_a_number_keeps_two_significant_digits(value, digits):
    shown = plain_text([sensible(value, digits)]).replace(",", "")
    shown = shown.replace(" × 10", "e").translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"))
    assert float(shown) == pytest.approx(value, rel=0.05)


def test_latex_does_not_trip_jinja():
    latex = r"x^{{2}} + \frac{{a+b}}{{\bf c}}"
    assert ENGLISH.markdown(f"$${latex}$$ {{#eq-a}}", {}) == (Equation(latex, "eq-a"),)


def test_numbers_and_labels_stand_inside_maths():
    line = ENGLISH.line(
        r"$e^{{ a }} = \frac{{{ b }}}{{{models.lasso.test.mse}}} {{ c }}$",
        RESULTS | {"a": 12, "b": -2e-9, "c": "a_b"},
    )
    assert line == (Math(r"e^{12} = \frac{{-2.00 \times 10^{-9}}}{4.5194} \text{a}\_\text{b}"),)


def test_a_float_is_still_a_number():
    assert ENGLISH.line("{{ 1.5 | decimals(2) }}", {}) == (Number(1.5, 2),)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a\n\n{{ models.laso.test.mse }}", r'a.md, line 3: unknown name "laso"\nDid you mean "lasso"'),
        ("{% if modls %}{% endif %}", r'line 1: unknown name "modls"\nDid you mean "models"'),
        ("\n{{ models.lasso.test.mse | decimal }}", r'line 2: .*\nDid you mean "decimals"'),
        ("\n{{ models.lasso.test }}", "line 2: this names a group of values. Add one of: mse"),
        ("\n\n{% if %}", "a.md, line 3: "),
        ("{{ 1 / 0 }}", "line 1: division by zero"),
    ],
)
def test_errors_have_file_and_line(tmp_path, source, message):
    (tmp_path / "a.md").write_text(source)
    with pytest.raises(InputError, match=message):
        Wording(folder=tmp_path).file("a.md", RESULTS)


def test_files_with_a_bom_and_crlf(tmp_path):
    (tmp_path / "a.md").write_bytes("\ufeff# T\r\n\r\none\r\ntwo".encode())
    heading, paragraph = Wording(folder=tmp_path).file("a.md", {})
    assert (heading.content, paragraph.content) == (("T",), ("one two",))


def test_a_study_adds_a_language_and_overrides_phrases(tmp_path):
    german = tmp_path / "own/prose/de"
    german.mkdir(parents=True)
    (german / "language.toml").write_text('second = "en"\n[series]\nand = " und "')
    (german / "hello.md").write_text('{% include "part.md" %}')
    (german / "part.md").write_text("{{ names | series }}")
    wording = Wording("de-AT", tmp_path, tmp_path / "own")
    assert wording.template("hello.md", {"names": ["a", "b", "c"]}) == (Paragraph(("a, b und c",)),)
    captions = wording.captions("language.labels.table", number=lambda speaking: speaking.language)
    assert [caption.content for caption in captions] == [("Table de-AT",), ("Table en",)]


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(InputError, match="There are: en, zh"):
        Wording("fr")
