import pytest
from PIL import Image as Bitmap

from statreport.errors import InputError
from statreport.paper.document import (
    Equation,
    Footnote,
    Items,
    Link,
    Listing,
    Math,
    Number,
    Paragraph,
    Styled,
)
from statreport.paper.wording import Wording


@pytest.fixture
def read(tmp_path):
    study = tmp_path / "study"
    (study / "text").mkdir(parents=True)
    for file in (tmp_path / "outside.png", study / "text/my plot.png"):
        Bitmap.new("RGB", (4, 3)).save(file)
    (study / "text/link.png").symlink_to(tmp_path / "outside.png")
    (study / "text/fake.png").write_text("words")
    (study / "text/loads.svg").write_text('<svg><image href="../../outside.png"/></svg>')

    def blocks(source):
        (study / "text/a.md").write_text(source, "utf-8")
        return Wording(folder=study).file("text/a.md", {})

    return blocks


@pytest.mark.parametrize(
    ("source", "content"),
    [
        ("<b>a</b> <!-- private -->", ("<b>a</b>",)),
        ("中文\n换行，\nLASSO and\nmore", ("中文换行，LASSO and more",)),
        ("**重要。**然后", (Styled("strong", ("重要。",)), "然后")),
        ("$a_1 * b_2 * c$ `$x$`", (Math("a_1 * b_2 * c"), " ", Styled("code", ("$x$",)))),
        (r"me@site.org \@me \$1\$", ("me@site.org @me $1$",)),
        ("m^2^, 1~3、5~7", ("m", Styled("superscript", ("2",)), ", 1~3、5~7")),
        ("[a](https://b.org/@c)", (Link("https://b.org/@c", ("a",)),)),
        ("a[^n]\n\n[^n]: See $x$.", ("a", Footnote(("See ", Math("x"), ".")))),
        ("\"it's\" {{ '\"' }} 1--2", ('“it’s” " 1–2',)),
        ("a^[b]", ("a", Footnote(("b",)))),
    ],
)
def test_running_text(read, source, content):
    assert read(source) == (Paragraph(content),)


def test_an_equation_splits_its_paragraph(read):
    assert read("So\n$$\na\n- b\n$$ {#eq-a}\nWith it.\n\nNext.") == (
        Paragraph(("So",)),
        Equation("a\n- b", "eq-a"),
        Paragraph(("With it.",), continues=True),
        Paragraph(("Next.",)),
    )


def test_lists_and_listings(read):
    assert read("3. a\n\n```r\nd$x + d$y\n```") == (
        Items(((Paragraph(("a",)),),), True, 3),
        Listing("d$x + d$y"),
    )


def test_a_pipe_table(read):
    [table] = read("| a | b |\n|---|---|\n| $|x|$ | -1.50 |\n| 007 | {{ 2 }} |\n: Sizes {#tbl-sizes}")
    assert (table.key, table.captions[0].content) == ("tbl-sizes", ("Sizes",))
    assert [column.align for column in table.columns] == ["left", "decimal"]
    cells = [cell.content for row in table.rows for cell in row.cells]
    assert cells == [(Math("|x|"),), (Number(-1.5, 2),), ("007",), (Number(2, 0),)]


def test_a_picture(read):
    [figure] = read('![A plot](my%20plot.png){#fig-a width="60%"}')
    assert (figure.key, figure.graphic.width, figure.graphic.media_type) == ("fig-a", 0.6, "image/png")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("![](../../outside.png)", "outside the study's folder"),
        ("![](link.png)", "outside the study's folder"),
        ("![](https://site.invalid/a.png)", "never fetched"),
        ("![](myplot.png)", 'Did you mean "my plot.png"'),
        ("![](fake.png)", "not a picture"),
        ("![](loads.svg)", "a script or a link"),
        ("[a](javascript:b)", "cannot link"),
        ("[a](file:///b)", "cannot link"),
        ("a[^1]", 'no footnote "1"'),
        ("a[^1]\n\n[^1]: b[^1]", "another footnote"),
    ],
)
def test_faults_are_placed(read, source, message):
    with pytest.raises(InputError, match=f"(?s)text/a.md, line 3: .*{message}"):
        read("Fine.\n\n" + source)


def test_no_cell_is_dropped(read):
    with pytest.raises(InputError, match="line 3: this row has more cells"):
        read("| a |\n|---|\n| b | c |")


def test_endless_nesting_is_refused(read):
    with pytest.raises(InputError, match=r"text/a\.md: too many nested"):
        read("*" * 3000 + "a" + "*" * 3000)
