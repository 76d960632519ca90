"""report.pdf: the pages are laid out in one process while the charts are drawn in another."""

from __future__ import annotations

from uuid import uuid4

from statreport.paper.document import Document
from statreport.render.formula_places import placing_formulas
from statreport.render.slots import request_charts
from statreport.render.studio import Studio


@placing_formulas
def render(document: Document, charts: Studio) -> dict[str, bytes]:
    hollowed, drawings = request_charts(document, charts, "form")
    job = uuid4().hex
    pages = charts.press("begin", job, hollowed)
    try:
        pages.result()
        drawn = {name: drawing.result() for name, drawing in drawings.items()}
    except BaseException:
        charts.press("abandon", job)
        raise
    return {"report.pdf": charts.press("finish", job, drawn).result()}
