import pytest
from hypothesis import given
from hypothesis import strategies as st
from render.sample_document import EQUATIONS

from statreport.errors import InputError
from statreport.render.equations import typeset


def signs(latex, measure=100):
    return "".join(glyph.text for line in typeset(latex, True, measure) for glyph in line.glyphs)


@pytest.mark.parametrize(
    ("latex", "printed"),
    [
        (r"1 + x - 2", "1+x−2"),
        (r"\operatorname*{arg\,min}_b", "arg\u2005minb"),
        (r"\mathop{\mathrm{tr}} A", "trA"),
        (r"\text{a<b\&5\%误差}", "a<b&5%误差"),
        (r"y \sim x", "y∼x"),
        (r"\begin{align} a &= b \label{x} \end{align}", "a=b"),
    ],
)
def test_what_is_typed_is_printed(latex, printed):
    assert signs(latex) == printed


def test_chinese_has_glyphs_of_its_own():
    glyphs = typeset(r"\text{误差}", False)[0].glyphs
    assert len({glyph.number for glyph in glyphs} - {0}) == 2
    assert glyphs[1].x - glyphs[0].x == pytest.approx(1)


def test_one_upright_letter_is_upright():
    assert typeset(r"\mathrm{e}", False)[0].glyphs[0].number != typeset("e", False)[0].glyphs[0].number


@pytest.mark.parametrize(
    "latex", [*EQUATIONS, r"\left( \sum_j \lVert a \rVert^2 \right)", r"\left[ \int x \right]"]
)
def test_brackets_are_of_a_sane_size(latex):
    (formula,) = typeset(latex, True)
    assert 1 < formula.height + formula.depth < 8


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        (r"\foo x", r"unknown command \\foo"),
        (r"\begin{foo} a \end{foo}", "unknown environment foo"),
        (r"\frac{a}", "lacks an argument"),
        ("a}", "closes nothing"),
        ("{a", "never closed"),
        ("5% of x", r"Write \\%"),
        (r"\text{\alpha}", r"inside \\text"),
        (r"\def\a{\a\a}\a", "not supported"),
        ("{" * 99 + "}" * 99, "nests"),
        ("x\U0010fff0", r"U\+10FFF0"),
    ],
)
def test_what_would_print_wrongly_is_refused(latex, message):
    with pytest.raises(InputError, match=message):
        typeset(latex, True)


@given(st.integers(1, 30), st.floats(8, 40))
def test_breaking_a_formula_keeps_all_of_it_within_the_measure(terms, measure):
    latex = "y = " + " + ".join(f"b_{{{n}}} x" for n in range(terms))
    assert signs(latex, measure) == signs(latex, 1000)
    assert all(line.width < measure + 0.5 for line in typeset(latex, True, measure))


@given(
    st.lists(
        st.sampled_from([*"x2^_{}&(|'", r"\frac", r"\left", r"\right)", r"\hat", r"\sqrt", r"\\", r"\text{}"])
    )
)
def test_any_source_is_typeset_or_refused_with_a_message(tokens):
    try:
        assert all(line.width > 0 and line.height < 100 for line in typeset(" ".join(tokens), True))
    except InputError as error:
        assert str(error).startswith("the formula")
