"""The document's blocks as HTML. All of its text is escaped here."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from statreport.errors import InputError
from statreport.paper import document as d
from statreport.paper.numbers import spell
from statreport.paper.sandbox import Sandbox, template_roots
from statreport.render.markup.cells import PlacedCell, cell_elements, table_markup
from statreport.render.markup.fitting import Frame, Part
from statreport.render.markup.measure import TIMES_TEN, extent, is_chinese

if TYPE_CHECKING:
    from statreport.paper.chart import Chart
    from statreport.render.equations import Formula

_TAGS = {"emphasis": "em", "strong": "strong", "code": "code", "superscript": "sup", "subscript": "sub"}
# Where a long formula or path with no spaces may be broken.
_JOINT = re.compile(r"(?<=[+*:,/~])(?=.)")
# Spreadsheets leave these in labels, and no font has them.
_LINE_ENDS = re.compile(r"[\v\f\x85\u2028\u2029]")
WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
# In ems. A longer formula in running text is set in pieces, between which the line may break.
_INLINE_PIECE = 9.0
_NUMBER_ROOM = 7.0
_BASELINE = 0.9
_CAPTION_SIZE, _NOTE_SIZE = 9.5, 8.3
# The share of a page's height that a picture may take, leaving room for its captions.
_TALLEST_PICTURE = 0.82


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def anchor(key: str) -> str:
    """A key as an id that needs no quoting in HTML, a URL or CSS: it may hold a model's name."""
    return re.sub(r"[^\w-]", lambda sign: f".{ord(sign[0]):x}.", key, flags=re.ASCII)


def dangling_link(name: str) -> InputError:
    key = re.sub(r"\.([0-9a-f]{1,5})\.", lambda code: chr(int(code[1], 16)), name)
    return InputError(f'a link leads to "#{key}", but nothing in the paper has that name.')


def language_tag(language: str) -> str:
    """A bare "zh" would get Japanese shapes from a font that has both."""
    return "zh-CN" if language == "zh" else language.replace("_", "-")


@cache
def _built_in_templates() -> Sandbox:
    return Sandbox(template_roots("page", None), None)


class Writer(ABC):
    """What the PDF and the screen have in common."""

    def __init__(self, style: d.Style, words: Mapping[str, str], frame: Frame, text_size: float) -> None:
        roots = template_roots("page", style.templates)
        self.templates = Sandbox(roots, style.folder) if style.templates else _built_in_templates()
        self.words = words
        self.frame = frame
        self._measure = frame.width / text_size

    @abstractmethod
    def formula(self, formula: Formula, latex: str) -> str: ...

    @abstractmethod
    def footnote(self, html: str) -> str: ...

    @abstractmethod
    def chart_source(self, chart: Chart) -> str: ...

    @abstractmethod
    def parts(self, table: d.Table) -> Sequence[Part]: ...

    def cells(self, cells: Sequence[PlacedCell], tag: str) -> str:
        return cell_elements(cells, tag, self)

    def chart_style(self, chart: Chart) -> str:
        return ""

    def blocks(self, blocks: Iterable[d.Block]) -> Markup:
        return Markup("".join(map(self.block, blocks)))

    def block(self, block: d.Block) -> str:
        match block:
            case d.Heading(level, content, key, number):
                tag = f"h{min(level + 1, 6)}"
                lead = f'<span class="number">{escape(number)}</span> ' if number else ""
                return f"<{tag}{_id(key)}>{lead}{self.inlines(content)}</{tag}>"
            case d.Paragraph(content, continues):
                return ('<p class="continues">' if continues else "<p>") + f"{self.inlines(content)}</p>"
            case d.Equation():
                return self._equation(block)
            case d.Items(items, ordered):
                listed = "".join(f"<li>{self.blocks(item)}</li>" for item in items)
                # WeasyPrint does not read the start attribute.
                start = f'start="{block.start}" style="counter-reset:list-item {block.start - 1}"'
                return f"<ol {start}>{listed}</ol>" if ordered else f"<ul>{listed}</ul>"
            case d.Quote(blocks):
                return f"<blockquote>{self.blocks(blocks)}</blockquote>"
            case d.Listing(text):
                return f"<pre>{escape(text.rstrip())}</pre>"
            case d.Table():
                return "".join(self._table(block, part, n) for n, part in enumerate(self.parts(block)))
            case d.Figure():
                return self._figure(block)
            case d.Bibliography(sources):
                return f'<div class="references">{"".join(map(self._source, sources))}</div>'

    def inlines(self, content: d.Inlines) -> str:
        return "".join(map(self._inline, content))

    def _inline(self, inline: d.Inline) -> str:
        match inline:
            case str():
                return escape(_LINE_ENDS.sub(" ", inline))
            case d.Number():
                digits, power = spell(inline)
                exponent = f"{TIMES_TEN}<sup>{power}</sup>" if power else ""
                prefix = escape(inline.prefix).replace(" ", "\xa0")
                return f"{prefix}{digits}{exponent}{escape(inline.suffix)}"
            case d.Styled("code", (str(code),)):
                runs = (_JOINT.split(word) if len(word) > 24 else [word] for word in code.split(" "))
                return f"<code>{' '.join('<wbr/>'.join(map(escape, run)) for run in runs)}</code>"
            case d.Styled(style, content):
                return f"<{_TAGS[style]}>{self.inlines(content)}</{_TAGS[style]}>"
            case d.Math(latex):
                return "".join(self._formulas(latex, _typeset(latex, False, _INLINE_PIECE)))
            case d.Link(target, content):
                if target.startswith("#"):
                    return f'<a href="#{anchor(target[1:])}">{self.inlines(content)}</a>'
                if WEB_ADDRESS.match(target):
                    return f'<a class="web" href="{escape(target)}">{self.inlines(content)}</a>'
                return self.inlines(content)
            case d.Footnote(content):
                return self.footnote(self.inlines(content))
            case d.LineBreak():
                return "<br/>"

    def _formulas(self, latex: str, lines: Sequence[Formula]) -> list[str]:
        return [self.formula(line, "" if index else latex) for index, line in enumerate(lines)]

    def _equation(self, equation: d.Equation) -> str:
        lines = _typeset(equation.latex, True, self._measure - _NUMBER_ROOM)
        # The number stands on a single line's baseline, and halfway down several lines.
        drop = (lines[0].height - lines[0].depth) / 2 if len(lines) == 1 else 0.25
        number = f'<span class="number" style="margin-top:{drop - _BASELINE:.2f}em">({escape(equation.number)})</span>'
        formulas = "<br/>".join(self._formulas(equation.latex, lines))
        return f'<div class="equation"{_id(equation.key)}><div>{formulas}</div>{number * bool(equation.number)}</div>'

    def _source(self, source: d.Source) -> str:
        number = f'<span class="number">[{escape(source.number)}]</span>'
        return f"<p{_id(source.key)}>{number}{self.inlines(source.content)}</p>"

    def _captions(self, captions: Sequence[d.Caption]) -> list[dict[str, object]]:
        return [
            {
                "label": caption.label,
                "text": Markup(self.inlines(caption.content)),
                "language": language_tag(caption.language),
                "long": (extent((caption.label, *caption.content)).width + 1) * _CAPTION_SIZE
                > self.frame.width,
            }
            for caption in captions
        ]

    def _table(self, table: d.Table, part: Part, position: int) -> str:
        last = part.columns[-1:] == (len(table.columns) - 1,)
        label = table.captions[0].label if table.captions else ""
        continued = self.words.get("continued", "continued")
        context = table_markup(table, part, self) | {
            "key": anchor(table.key),
            "first": position == 0,
            "turned": part.turned,
            "height": round(part.height),
            "captions": self._captions(table.captions) if position == 0 else [],
            "label": label,
            "continued": f"（{continued}）" if is_chinese(continued) else f"({continued})",
            "notes": [Markup(self.inlines(note)) for note in table.notes if last],
        }
        return self.templates.fill("table.html", context)

    def _figure(self, figure: d.Figure) -> str:
        graphic, tallest = figure.graphic, _TALLEST_PICTURE * self.frame.height
        if isinstance(graphic, d.Image):
            source, height = data_url(graphic.content, graphic.media_type), 0.0
            style = f"width:{graphic.width:.1%};" if graphic.width else ""
        else:
            width, height = graphic.width_mm * 72 / 25.4, graphic.height_mm * 72 / 25.4
            height *= min(1, self.frame.width / width, tallest / height)
            source, style = self.chart_source(graphic), self.chart_style(graphic)
        context = {
            "key": anchor(figure.key),
            "source": source,
            "style": style + (f"max-height:{tallest:.0f}pt" if tallest < 10_000 else ""),
            "height": round(height),
            "label": figure.captions[0].label if figure.captions else "",
            "captions": self._captions(figure.captions),
            "notes": [Markup(self.inlines(note)) for note in figure.notes],
            "short_notes": all(extent(note).width * _NOTE_SIZE < self.frame.width for note in figure.notes),
        }
        return self.templates.fill("figure.html", context)


def _typeset(latex: str, display: bool, measure: float) -> Sequence[Formula]:
    from statreport.render.equations import typeset

    return typeset(latex, display, measure)


def _id(key: str) -> str:
    return f' id="{anchor(key)}"' if key else ""
