"""For a paper of one's own in LaTeX: each table as a fragment and as CSV, and each figure as a file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from statreport.paper.document import Document, Figure, Image, Table
from statreport.paper.traversal import all_blocks
from statreport.render.csv import table_csv
from statreport.render.formula_places import placing_formulas
from statreport.render.latex.tables import table_latex

if TYPE_CHECKING:
    from statreport.render.studio import Studio

_EXTENSIONS = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/svg+xml": "svg"}


@placing_formulas
def render(document: Document, charts: Studio) -> dict[str, bytes]:
    blocks = list(all_blocks(document.body))
    files, drawings = {}, {}
    for name, figure in _named("figures", [block for block in blocks if isinstance(block, Figure)]).items():
        assert isinstance(figure, Figure)
        if isinstance(figure.graphic, Image):
            files[f"{name}.{_EXTENSIONS[figure.graphic.media_type]}"] = figure.graphic.content
        else:
            drawings[f"{name}.pdf"] = charts.request(figure.graphic, "pdf", document.language)
    for name, table in _named("tables", [block for block in blocks if isinstance(block, Table)]).items():
        assert isinstance(table, Table)
        files[f"{name}.tex"] = table_latex(table, document.words.get("continued", "continued")).encode()
        files[f"{name}.csv"] = table_csv(table)
    return files | {name: drawing.result() for name, drawing in drawings.items()}


def _named(folder: str, blocks: list[Table | Figure]) -> dict[str, Table | Figure]:
    """By key, as a file name that stays in the folder and differs from the others on any file system."""
    named: dict[str, Table | Figure] = {}
    for block in blocks:
        stem = (
            re.sub(r"[^\w-]+", "-", re.sub("^(tbl|fig)-", "", block.key)).strip("-").lower()[:60] or "unnamed"
        )
        name, count = f"{folder}/{stem}", 1
        while name in named:
            count += 1
            name = f"{folder}/{stem}-{count}"
        named[name] = block
    return named
