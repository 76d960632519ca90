"""A chart's one-page PDF taken apart, ready to go into the paper.

This runs in the process that draws the charts, which has time to spare while the pages are laid out.
"""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from statreport.paper.chart import Chart

Form = list[tuple[dict[str, bytes], bytes | None]]
"""PDF objects, each a dictionary and perhaps a stream, with the form last.

One refers to an earlier one by its position between two zero bytes.
"""


def draw_form(chart: Chart, language: str) -> Form:
    """The chart as a form that fills the unit square."""
    from pypdf import PdfReader, generic

    from statreport.render.charts.draw import draw_chart

    page = PdfReader(io.BytesIO(draw_chart(chart, "pdf", language))).pages[0]
    objects: Form = []
    written: dict[int, bytes] = {}

    def entries(value: Any) -> dict[str, bytes]:
        return {write(key)[1:].decode(): write(item) for key, item in dict.items(value) if key != "/Length"}

    def write(value: Any) -> bytes:
        if isinstance(value, generic.IndirectObject):
            if value.idnum not in written:
                written[value.idnum] = referred_to(value.get_object())
            return written[value.idnum]
        if isinstance(value, generic.DictionaryObject):
            return b"<<%s>>" % b" ".join(
                b"/%s %s" % (key.encode(), item) for key, item in entries(value).items()
            )
        if isinstance(value, generic.ArrayObject):
            return b"[%s]" % b" ".join(map(write, value))
        text = io.BytesIO()
        value.write_to_stream(text)
        return text.getvalue()

    def referred_to(value: Any) -> bytes:
        if not isinstance(value, generic.DictionaryObject):
            return write(value)
        objects.append((entries(value), getattr(value, "_data", None)))
        return b"\0%d\0" % (len(objects) - 1)

    content: Any = page["/Contents"]
    width, height = float(page.mediabox.width), float(page.mediabox.height)
    form = entries(content) | {
        "Type": b"/XObject",
        "Subtype": b"/Form",
        "BBox": b"[0 0 %f %f]" % (width, height),
        "Matrix": b"[%.10f 0 0 %.10f 0 0]" % (1 / width, 1 / height),
        "Resources": write(page.raw_get("/Resources")),
    }
    return [*objects, (form, content._data)]


def warm_up() -> None:
    import pypdf  # noqa: F401

    from statreport.render.charts import draw

    draw.warm_up()
