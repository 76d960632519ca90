"""What the Studio asks of the process that has WeasyPrint."""

from __future__ import annotations

import gc
import io
import re
import sys
import warnings
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from statreport.errors import InputError
from statreport.paper import document as d
from statreport.render.pages.chart_forms import Form

_PANGO = {
    "darwin": "    brew install pango\n"
    "If it is installed already: export DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib",
    "win32": "    pacman -S mingw-w64-x86_64-pango     in a shell of MSYS2 (https://www.msys2.org)\n"
    "If it is installed already, set WEASYPRINT_DLL_DIRECTORIES to the folder of its DLLs.",
    "debian": "    sudo apt install libpango-1.0-0 libpangoft2-1.0-0",
    "fedora": "    sudo dnf install pango",
    "arch": "    sudo pacman -S pango",
    "alpine": "    sudo apk add pango",
    "suse": "    sudo zypper install libpango-1_0-0",
}

_waiting: dict[str, tuple[Any, Mapping[str, Any]]] = {}


def pango_advice() -> str:
    import platform

    try:
        release = platform.freedesktop_os_release() if sys.platform == "linux" else {}
    except OSError:
        release = {}
    systems = [sys.platform, *f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".split()]
    line = next(
        (_PANGO[name] for name in systems if name in _PANGO), "    conda install -c conda-forge pango"
    )
    return f"a PDF needs Pango, which was not found. Install it:\n{line}\n--format html needs no Pango."


@cache
def _load_weasyprint() -> None:
    try:
        # WeasyPrint prints advice of its own before it fails.
        # It also warns on a system with no fonts, which the paper does not need.
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            import weasyprint  # noqa: F401
    except OSError:
        raise InputError(pango_advice()) from None


def begin(job: str, document: d.Document) -> None:
    """Lay out and paint everything but the charts."""
    _load_weasyprint()
    from statreport.render.pages.layout import faults_raised, painted
    from statreport.render.pages.printing import print_pages

    try:
        with faults_raised():
            pages, charts = print_pages(document)
            pdf = painted(pages)
    except Exception as error:
        if isinstance(error, InputError) or not (document.style.css or document.style.templates):
            raise
        raise InputError(f"WeasyPrint failed on the study's own CSS or page templates: {error!r}") from error
    _waiting[job] = pdf, charts


def finish(job: str, drawn: Mapping[str, Form]) -> bytes:
    pdf, charts = _waiting.pop(job)
    for name, chart in charts.items():
        chart.fill(drawn[name], pdf)
    output = io.BytesIO()
    pdf.write(output, version=b"1.7", identifier=True, compress=True)
    return output.getvalue()


def abandon(job: str) -> None:
    _waiting.pop(job, None)


def warm_up() -> None:
    """Print a small paper, which loads the libraries, fonts, hyphenation, templates and style sheets."""
    cell = d.Cell((d.Number(0.5),))
    words = ("Regression ", d.Styled("code", ("x",)), d.Styled("emphasis", ("coefficients " * 20,)))
    body = (
        d.Heading(1, ("Heading",)),
        d.Paragraph(words),
        d.Equation(r"\hat\beta = \left(\frac{1}{n}\sum_i x_i^2\right)"),
        d.Table("table", (d.Caption(("Caption",)),), (d.Column(("x",)),), (d.Row((cell,)),)),
    )
    begin("warm-up", d.Document((d.Front("en", "Title", "Abstract", (), "Keywords", ()),), body))
    finish("warm-up", {})
    _typeset_built_in_formulas()
    # What is loaded by now stays, and need not be looked through for garbage again.
    gc.freeze()


def _typeset_built_in_formulas() -> None:
    """Most papers have most of these, and there is time now."""
    from statreport.paper.sandbox import BUILT_IN
    from statreport.render.equations import typeset

    methods = (BUILT_IN / "prose/en/methods.md").read_text("utf-8")
    for dollars, latex in re.findall(r"(\$\$?)([^$]+)\1", methods):
        if "{{" not in latex:
            typeset(latex.strip(), dollars == "$$")
