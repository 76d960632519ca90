"""A study restyles its paper from its own folder, and reaches nothing else."""

from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from render.printed import read_back, text_of
from render.sample_document import coefficients, document_of, paragraph, picture

from statreport.errors import InputError
from statreport.paper import document as d
from statreport.render import html
from statreport.render.studio import Studio


def as_pdf(document):
    return text_of(read_back(document))


def as_html(document):
    return html.render(document, Studio())["report.html"].decode()


@pytest.fixture
def study(tmp_path):
    """Makes a document with these files in its study's folder."""
    folder = tmp_path / "study"
    (folder / "own/page").mkdir(parents=True)
    (tmp_path / "outside.css").write_text("h1::after { content: 'OUTSIDE' }")
    (folder / "link.css").symlink_to(tmp_path / "outside.css")
    (folder / "logo.png").write_bytes(picture().graphic.content)

    def with_files(files, *body):
        for name, text in files.items():
            (folder / name).write_text(text.replace("PARENT", tmp_path.as_posix()))
        css = folder / "own.css" if "own.css" in files else None
        return document_of(paragraph(), *body, style=d.Style("A4", folder, folder / "own", css))

    return with_files


@pytest.mark.parametrize("render", [as_pdf, as_html])
def test_own_css_templates_and_pictures_are_used(render, study):
    files = {
        "own.css": '@import "more.css"; h1 { background: url(logo.png) }',
        "more.css": "p.mine::after { content: 'IMPORTED' }",
        "own/page/title.html": '<p class="mine">Draft of {{ title }}</p><img src="logo.png">',
    }
    written = render(study(files, coefficients(), d.Equation(r"\frac{a}{b}")))
    assert "Draft of A title" in written
    assert "IMPORTED" in written
    assert "Coefficients of the models" in written
    assert "logo.png" not in written


def test_an_edit_to_an_imported_sheet_shows(study):
    for word in ("FIRST", "SECOND"):
        files = {"own.css": '@import "more.css";', "more.css": f"h1::after {{ content: '{word}' }}"}
        assert word in as_pdf(study(files))


@pytest.mark.parametrize("render", [as_pdf, as_html])
@pytest.mark.parametrize(
    "css",
    [
        '@import "../outside.css";',
        "@import url(PARENT/outside.css);",
        '@import url("file://PARENT/outside.css");',
        '@import "link.css";',
        '@import "own.css";',
        '@media print { h1 { background: URL( "../outside.css" ) } }',
        r"h1 { background: \75rl(../outside.css) }",
        "h1 { --picture: url(../outside.css); background: var(--picture) }",
        '@font-face { font-family: x; src: url("file://PARENT/outside.css") }',
        'h1 { background: image-set("../outside.css" 1x) }',
        "h1 { background: url(absent.png) }",
    ],
)
def test_css_reads_nothing_outside_the_folder(render, css, study):
    with pytest.raises(InputError, match=r"own\.css"):
        render(study({"own.css": css}))


@pytest.mark.parametrize("render", [as_pdf, as_html])
@pytest.mark.parametrize(
    "template",
    [
        "<script>document.title = 1</script>",
        '<img src="logo.png" onload="document.title = 1">',
        '<a href="javascript:1">x</a>',
        '<meta http-equiv="refresh" content="0; url=other.html">',
        '<iframe src="../outside.css"></iframe>',
        '<img src="../outside.css">',
        '<link rel="stylesheet" href="link.css">',
        '<link rel="attachment" href="../outside.css">',
        '<a rel="attachment" href="file://PARENT/outside.css">x</a>',
        '<style>@import "../outside.css";</style>',
        '<p style="background: url(../outside.css)">x</p>',
        '{% include "../../../outside.css" %}',
        "{{ title.__class__.__mro__ }}",
    ],
)
def test_a_template_runs_nothing_and_reads_nothing_outside(render, template, study):
    with pytest.raises(InputError):
        render(study({"own/page/title.html": template}))


def test_a_linked_style_sheet_cannot_replace_a_built_in_one(study, tmp_path):
    document = study({})
    (tmp_path / "study/own/page/paper.css").symlink_to(tmp_path / "outside.css")
    with pytest.raises(InputError, match="outside"):
        as_pdf(document)


@pytest.mark.parametrize("address", ["file://{}/logo.png", "{}/logo.png", "logo.png"])
def test_an_svg_loads_nothing(address, tmp_path):
    (tmp_path / "logo.png").write_bytes(picture().graphic.content)
    image = f'<image href="{address.format(tmp_path.as_posix())}" width="9" height="9"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{image}</svg>'
    with pytest.raises(InputError, match="picture"):
        as_pdf(document_of(d.Figure("", (), d.Image(svg.encode(), "image/svg+xml"))))


def test_no_web_address_is_fetched(study):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a"
        svg = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{url}" width="9" height="9"/></svg>'
        for files, body in (
            ({}, [d.Figure("", (), d.Image(svg.encode(), "image/svg+xml"))]),
            ({"own.css": f'@import "{url}";'}, []),
            ({"own/page/title.html": f'<img src="{url}">'}, []),
        ):
            with pytest.raises(InputError, match=url):
                as_pdf(study(files, *body))
        server.shutdown()
    assert requests == []


def test_css_cannot_end_its_element(study):
    page = as_html(study({"own.css": 'h1::after { content: "</style><script>1</script>" }'}))
    assert page.count("</style") == 1
    assert page.index("<script>") < page.index("</style")


def test_the_policy_comes_first_whatever_the_template(study):
    page = as_html(study({"own/page/paper.html": "<p>Before</p><head></head>{{ body }}"}))
    assert page.index("Content-Security-Policy") < page.index("Before")
