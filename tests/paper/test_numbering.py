import pytest

from statreport.errors import InputError
from statreport.paper.document import (
    Bibliography,
    Caption,
    Column,
    Document,
    Front,
    Heading,
    Paragraph,
    Table,
)
from statreport.paper.numbering import number_document
from statreport.paper.plain import plain_text
from statreport.paper.wording import Wording

BIBTEX = r"""
% kept by someone@site.org
@string{tech = "Technometrics"}
@article{Second, author = {M{\"u}ller, J\'{e}an-Luc and van der Berg, A. and Dvo\v{r}\'ak, B.},
  title = {On {R}: 5\% \& more}, journal = Tech, year = 1970, volume = 12, number = 1, pages = {55--67}}
@book{first, author = {{R Core Team} and 张, 三}, title = {A book}, year = 2020, publisher = {Press}}
"""


def table(key, languages):
    return Table(
        key, tuple(Caption(("c",), language=language) for language in languages), (Column(("a",)),), ()
    )


@pytest.fixture
def numbered(tmp_path):
    def body(source, language="en", bibtex=BIBTEX, hidden=()):
        (tmp_path / "a.md").write_text(source, "utf-8")
        (tmp_path / "own.bib").write_text(bibtex, "utf-8")
        wording = Wording(language, tmp_path)
        exhibits = {key: table(key, [w.language for w in wording.languages]) for key in ("tbl-a", "tbl-b")}
        draft = Document((Front(language, "", "", (), "", ()),), wording.file("a.md", {}))
        return number_document(draft, wording, exhibits, "own.bib", hidden).body

    return body


def words(blocks):
    return [plain_text(b.content).replace("\xa0", " ") for b in blocks if isinstance(b, Paragraph)]


def test_sections_appendices_and_references(numbered):
    body = numbered(
        "# One\n\n@tbl-b, @tbl-a, [-@eq-x], @sec-two, @sec-more.\n\n{{ place('tbl-a') }}\n\n"
        "## Two {#sec-two}\n\n"
        "# Thanks {-}\n\n# More {#sec-more .appendix}\n\n## Sub\n\n{{ place('tbl-b') }}\n\n$$x$$ {#eq-x}"
    )
    assert [block.number for block in body if isinstance(block, Heading)] == [
        "1",
        "1.1",
        "",
        "Appendix A",
        "A.1",
    ]
    assert words(body) == ["Table A1, Table 1, A1, Section 1.1, Appendix A."]


def test_a_table_is_shown_once_and_only_if_wanted(numbered):
    body = numbered("See @tbl-b.\n\n{{ place('tbl-a') }}\n\n{{ place('tbl-a') }}")
    assert [getattr(block, "key", "") for block in body] == ["", "tbl-b", "tbl-a"]
    assert numbered("{{ place('tbl-a') }}", hidden=["tbl-a"]) == ()


def test_chinese_has_two_captions(numbered):
    text, shown = numbered("见@tbl-a所示", "zh")
    assert words([text]) == ["见表 1所示"]
    assert [caption.label for caption in shown.captions] == ["表 1", "Table 1"]


def test_sources_are_numbered_by_first_use(numbered):
    body = numbered("[@first, p. 3] and @second [@Second; @first].\n\n# A {.appendix}")
    assert words(body) == ["[1, p. 3] and Müller et al. [2] [1, 2]."]
    assert [type(block) for block in body] == [Paragraph, Heading, Bibliography, Heading]
    assert [plain_text(source.content) for source in body[2].sources] == [
        "R Core Team, 张三 (2020). A book. Press.",
        "Müller JL, van der Berg A, Dvořák B (1970). On R: 5% & more. Technometrics, 12(1), 55–67.",
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{% if false %}\n@tbl-aa\n{% endif %}\n\n@tbl-aa", 'a.md, line 5: .*"tbl-aa"\nDid you mean "tbl-a"'),
        ("\n[@first;\n@secnd]", 'a.md, line 3: no source "secnd" to cite\nDid you mean "Second"'),
        ("\n{{ place('tbl-bb') }}", 'a.md, line 2: .*\nDid you mean "tbl-b"'),
        ("$$a$$ {#eq-a}\n\n$$b$$ {#eq-a}", 'the key "eq-a"'),
    ],
)
def test_unknown_keys(numbered, source, message):
    with pytest.raises(InputError, match=message):
        numbered(source)


def test_bad_bibtex(numbered):
    with pytest.raises(InputError, match=r"own\.bib, line 2: not valid BibTeX"):
        numbered("@a", bibtex="@book{a,\n title = {b} year = 1}")
    doubling = '@string{a = "ha"}' + "@string{a = a # a}" * 60
    with pytest.raises(InputError, match="too much text"):
        numbered("@a", bibtex=doubling)


def test_a_short_text_cannot_stand_for_a_huge_one(numbered):
    with pytest.raises(InputError, match="more than 20,000,000 characters"):
        numbered("[^a]" * 500 + "\n\n[^a]: " + "word " * 10_000)


def test_an_unnumbered_section_is_referred_to_by_its_title(numbered):
    assert words(numbered("# Our thanks {#sec-t .unnumbered}\n\n@sec-t")) == ["Our thanks"]
