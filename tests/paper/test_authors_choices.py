"""What [paper], [sections] and the front matter change."""

from functools import partial

import pytest
from papers import linear_data, paper_of, prose

from statreport.errors import InputError
from statreport.paper.document import Figure, Table
from statreport.paper.plain import plain_text


@pytest.fixture
def paper(tmp_path):
    data = linear_data().assign(g=list("abcd") * 50)
    return partial(paper_of, tmp_path, data, {"linear": "lm", "ridge": "ridge", "pls": "pls"})


@pytest.mark.parametrize("language", ["en", "zh"])
def test_prose_never_refers_to_what_is_left_out(paper, language):
    extras = (
        f"extras.{name}=true" for name in ("confint", "coefficient_plot", "anova", "vif", "diagnostics")
    )
    bare = paper("paper.tables=[]", "paper.figures=[]", f"language={language}", *extras)
    assert not bare.keys(Table | Figure)
    assert not any(word in bare.text for word in ("Table", "Figure", "见表", "见图", "()"))


def test_tables_come_in_the_order_given(paper):
    chosen = paper('paper.tables=["tbl-errors", "coefficients", "tbl-variables", "tbl-eigenvalues"]')
    assert chosen.keys(Table) == ["tbl-errors", "tbl-coefficients", "tbl-variables"]
    assert "Table 2 gives the estimates" in chosen.text


def test_a_caption_may_hold_live_numbers(paper):
    chosen = paper("paper.captions.tbl-errors=On {{ data.test_rows }} rows", "language=zh")
    captions = [plain_text(caption.content) for caption in chosen.exhibit("tbl-errors").captions]
    assert captions[0] == "On 60 rows"
    assert captions[1].startswith("Accuracy")


def test_keep_drop_and_labels(paper):
    rows = paper('paper.keep=["g", "x2"]', 'paper.drop=["gc"]', "paper.labels.x2=Second").rows(
        "tbl-coefficients"
    )
    assert [term for term in rows if term][:4] == ["gb", "gd", "Second", "Observations"]


def test_unknown_names_are_all_reported_with_the_nearest(paper):
    with pytest.raises(InputError) as error:
        paper('paper.tables=["tbl-erors"]', 'paper.figures=["fig-path"]', 'paper.drop=["x11"]')
    for part in ("paper.tables", '"tbl-errors"?', "paper.figures", '"fig-paths"?', "paper.drop", '"x1"?'):
        assert part in str(error.value)


def test_a_replaced_section_keeps_its_tables(paper):
    own = paper("sections.data=data.md", files={"data.md": "See @tbl-coding.\n\n## Source\n\nOurs."})
    assert own.section("data") == "See Table 2. Ours."
    assert "3.1.1 Source" in own.headings


def test_a_replaced_analysis_keeps_every_exhibit(paper):
    own = paper("sections.analysis=a.md", files={"a.md": "# Results\n\nBrief."})
    assert own.section("analysis") == "Brief."
    assert own.keys(Table | Figure) == paper().keys(Table | Figure)


def test_an_author_can_move_a_table(paper):
    own = paper("sections.conclusion=c.md", files={"c.md": 'Last.\n\n{{ place("tbl-variables") }}'})
    assert own.keys(Table)[-1] == "tbl-variables"


def test_new_sections_find_their_places(paper):
    own = paper(
        "sections.discussion=a.md",
        'sections.second={ file = "a.md", after = "first" }',
        'sections.first={ file = "a.md", after = "data", title = "Sampling" }',
        'sections.thanks={ file = "t.md", after = "conclusion" }',
        files={"a.md": "Text.", "t.md": "# Thanks {.unnumbered}\n\nTo all."},
    )
    wanted = ["3.2 Sampling", "3.3 Second", "4 Discussion", "5 Conclusion", "Thanks", "References"]
    assert [heading for heading in own.headings if heading in wanted] == wanted


@pytest.mark.parametrize("text", ["", "# How {#sec-how}\n\nSo."])
def test_the_introduction_refers_only_to_sections_that_exist(paper, text):
    own = paper("sections.methods=m.md", files={"m.md": text})
    assert "sets out the methods" not in own.text
    assert "2 Methods" not in own.headings


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("sections.introdution=a.md", 'Did you mean "introduction"'),
        ('sections.new={ file = "a.md", after = "metods" }', 'Did you mean "methods"'),
        ("sections.new=gone.md", 'sections.new: no file "gone.md"'),
        ("sections.new=a.md", "a.md, line 2"),
    ],
)
def test_bad_sections(paper, setting, message):
    with pytest.raises(InputError, match=message):
        paper(setting, files={"a.md": "Text.\n{{ models.rigde.lambda }}"})


def test_front_matter_comes_from_the_config(paper):
    document = paper(
        "language=zh",
        'title={ zh = "题目", en = "Title" }',
        "abstract=共 {{ data.rows }} 行",
        'keywords=["回归"]',
        'authors=["A", { name = "B", affiliation = ["P", "Q"] }]',
    ).document
    own, second = document.fronts
    assert (own.title, prose(own.abstract), own.keywords) == ("题目", "共 200 行", ("回归",))
    assert second.title == "Title"
    assert prose(second.abstract).startswith("We model y")
    assert "linear regression" in second.keywords
    assert [(author.name, author.affiliations) for author in document.authors] == [
        ("A", ()),
        ("B", ("P", "Q")),
    ]


def test_a_section_with_nothing_to_show_is_left_out(paper):
    bare = paper("extras.coefficient_plot=true", "extras.appendix=true", "paper.figures=[]")
    assert "Appendix" not in " ".join(bare.headings) + bare.text
