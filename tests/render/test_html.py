import re
from html import unescape

import pytest
from render.sample_document import AWKWARD, coefficients, document_of, labelled, sample_document

from statreport.errors import InputError
from statreport.paper import document as d
from statreport.render import html
from statreport.render.studio import Studio


@pytest.fixture(scope="module")
def page():
    with Studio(["html"]) as studio:
        return html.render(sample_document("zh"), studio)["report.html"].decode()


def test_the_file_loads_nothing(page):
    addresses = re.findall(r'(?:src=|url\()"([^"]*)"', page)
    assert sum(address.startswith("data:image/svg") for address in addresses) == 2
    assert all(address.startswith("data:") for address in addresses)
    assert "<script" not in page
    assert "default-src 'none'" in page


def test_it_holds_the_whole_paper(page):
    text = unescape(re.sub(r"<[^>]*>", "", page.partition("</style>")[2]))
    for expected in (
        "相关测量数据的惩罚回归",
        "Abstract",
        "表 A1",
        "Model 12",
        "−4.5194",
        "A footnote on",
        *AWKWARD,
    ):
        assert expected in text
    assert '<html lang="zh-CN">' in page
    assert 'font-family:"statreport chinese"' in page


def test_only_web_addresses_become_links():
    links = (
        d.Link("javascript:alert(1)", ("a",)),
        d.Link("file:///etc/hosts", ("b",)),
        d.Link("https://c.example", ("c",)),
    )
    page = html.render(document_of(d.Paragraph(links)), Studio())["report.html"].decode()
    assert re.findall(r'href="([^"]*)"', page) == ["https://c.example"]


def test_a_dangling_link_fails():
    with pytest.raises(InputError, match="#fig-absent"):
        html.render(document_of(d.Paragraph((d.Link("#fig-absent", ("x",)),))), Studio())


def test_a_table_alone_is_escaped_whole_and_keeps_its_styles_to_itself():
    assert "<i>" not in html.table_html(labelled("1", AWKWARD))
    fragment = html.table_html(coefficients(models=12))
    assert fragment.count("<table") == 1
    assert "Model 12" in fragment
    css = re.sub(r"/\*.*?\*/", "", re.search("<style>(.*)</style>", fragment, re.S)[1], flags=re.S)
    selectors = [name.strip() for rule in re.findall(r"([^{}]+)\{", css) for name in rule.split(",")]
    assert all(name.startswith("div.statreport") for name in selectors)
