"""LaTeX to Word's own equations, by way of MathML."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from xml.etree.ElementTree import Element

from statreport.render.mathml import to_mathml
from statreport.render.word.xml_text import xml

_BIG = set("∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂")
_RELATIONS = set("=<>≤≥≈≠∼≡∝→←⇒⟶∈∉≃≅≪≫⊂⊆∣")
_BINARY = _RELATIONS | set("+−±∓×·⋅/÷*∗∩∪∘⊗")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖"}
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0305", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7"}
_ACCENTS |= {"ˇ": "\u030c", "˘": "\u0306", "´": "\u0301", "`": "\u0300", "ˆ": "\u0302", "˜": "\u0303"}
_LIMITS = {"min", "max", "lim", "sup", "inf", "argmin", "argmax"}
_SCRIPTS = {
    "msub": ("sub",),
    "msup": ("sup",),
    "msubsup": ("sub", "sup"),
    "munder": ("sub",),
    "mover": ("sup",),
    "munderover": ("sub", "sup"),
}
_STYLES = {"normal": "p", "bold": "b", "italic": "i", "bold-italic": "bi"}
_ALPHABETS = {"double-struck", "script", "fraktur", "sans-serif", "monospace"}
_APART = ("mfenced", "mspace", "mo")
_THIN = "\u2009"


@lru_cache(maxsize=1024)
def equation(latex: str, display: bool) -> str:
    inner = _tag("oMath", _Writer(display).row(list(to_mathml(latex, display))))
    return _tag("oMathPara", inner) if display else inner


def _tag(name: str, *content: str) -> str:
    return f"<m:{name}>{''.join(content)}</m:{name}>"


def _set(name: str, **values: object) -> str:
    return _tag(name, *(f'<m:{key} m:val="{xml(str(value))}"/>' for key, value in values.items()))


def _run(text: str, settings: str = "") -> str:
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    return _tag("r", settings, font, f'<m:t xml:space="preserve">{xml(text)}</m:t>')


def _words(text: str) -> str:
    return _run(text, "<m:rPr><m:nor/></m:rPr>")


# LibreOffice shows an error mark where an operator or a script has nothing beside it.
_NOTHING = _words("\u200b")


def _sign(element: Element) -> str:
    return (element.text or "") if element.tag in ("mo", "mi") else ""


def _base(element: Element) -> Element:
    return element[0] if element.tag in _SCRIPTS else element


def _is_name(element: Element) -> bool:
    """Of a function, such as log, which LaTeX sets a little apart from its argument."""
    base = _base(element)
    text = "".join(base.itertext())
    return base.tag in ("mo", "mi") and len(text) > 1 and text[0].isalpha() and not base.get("mathvariant")


def _is_upright(element: Element) -> bool:
    return element.get("mathvariant") == "normal" or (element.tag == "mn" and not element.attrib)


def _bracketed(elements: list[Element]) -> list[Element]:
    """Each pair of brackets and what it holds as one `mfenced`, under any script on the closing one."""
    done: list[Element] = []
    opened: list[int] = []
    for element in elements:
        sign = _sign(_base(element))
        if opened and sign == _CLOSERS[_sign(done[opened[-1]])]:
            start = opened.pop()
            fenced = Element("mfenced", open=_sign(done[start]), close=sign)
            fenced.extend(done[start + 1 :])
            if element.tag in _SCRIPTS:
                scripted = copy(element)
                scripted[0], fenced = fenced, scripted
            done[start:] = [fenced]
            continue
        if _sign(element) in _CLOSERS:
            opened.append(len(done))
        elif opened and _sign(done[opened[-1]]) in "|‖" and sign and sign in ")]}":
            # A lone bar, as in P(y | x), opened nothing.
            start = opened[-2] if len(opened) > 1 else 0
            opened[-2:] = []
            done[start:] = _fence_with_bar([*done[start:], element])
            continue
        done.append(element)
    return done


def _fence_with_bar(elements: list[Element]) -> list[Element]:
    for element in elements:
        if _sign(element) in ("|", "‖"):
            element.tag = "mtext"
    return _bracketed(elements)


class _Writer:
    def __init__(self, display: bool) -> None:
        self.display = display

    def row(self, elements: list[Element]) -> str:
        elements = _bracketed([e for e in elements if e.tag not in ("mi", "mo") or e.text or len(e)])
        written = "".join(self._sequence(elements))
        if not elements or _sign(elements[0]) in _BINARY - {"−", "+", "±"}:
            written = _NOTHING + written
        return written + _NOTHING * bool(elements and _sign(elements[-1]) in _BINARY)

    def _part(self, name: str, element: Element | None) -> str:
        return _tag(name, "" if element is None else self.row([element]))

    def _sequence(self, elements: list[Element]) -> Iterator[str]:
        position = 0
        while position < len(elements):
            element = elements[position]
            position += 1
            if _sign(_base(element)) in _BIG:
                # Word's sum holds its summand, which LaTeX leaves to the reader.
                end = position
                while end < len(elements) and _sign(elements[end]) not in _RELATIONS | set("+−±,;"):
                    end += 1
                yield self._big(element, elements[position:end])
                position = end
                continue
            if _is_name(element) and position > 1 and elements[position - 2].tag != "mo":
                yield _words(_THIN)
            yield self._element(element)
            if _is_name(element) and position < len(elements) and elements[position].tag not in _APART:
                yield _words(_THIN)

    def _big(self, element: Element, summand: list[Element]) -> str:
        limits = dict(zip(_SCRIPTS.get(element.tag, ()), element[1:], strict=False))
        hidden = {f"{side}Hide": 1 for side in ("sub", "sup") if side not in limits}
        place = "subSup" if element.tag.startswith("msu") else "undOvr"
        settings = _set("naryPr", chr=_sign(_base(element)), limLoc=place, **hidden)
        sides = (self._part(side, limits.get(side)) for side in ("sub", "sup"))
        return _tag("nary", settings, *sides, _tag("e", self.row(summand)))

    def _element(self, element: Element) -> str:
        parts = list(element)
        match element.tag:
            case "mi" | "mn" | "mo" if not parts:
                return _token(element)
            case "mtext":
                return _words(element.text or "")
            case "mspace":
                return _space(element.get("width", ""))
            case "mfrac":
                kind = _set("fPr", type="noBar") if element.get("linethickness") in ("0", "0pt") else ""
                return _tag("f", kind, self._part("num", parts[0]), self._part("den", parts[1]))
            case "msqrt":
                return _tag("rad", _set("radPr", degHide=1), _tag("deg"), _tag("e", self.row(parts)))
            case "mroot":
                return _tag("rad", self._part("deg", parts[1]), self._part("e", parts[0]))
            case "msub" if self.display and _sign(parts[0]) in _LIMITS:
                return self._stacked(parts[0], parts[1], "Low")
            case "msub" | "msup" | "msubsup":
                names = _SCRIPTS[element.tag]
                scripts = map(self._part, ("e", *names), parts)
                return _tag("s" + "".join(name.capitalize() for name in names), *scripts)
            case "munder" | "mover":
                return self._stacked(parts[0], parts[1], "Low" if element.tag == "munder" else "Upp")
            case "munderover":
                lower = _tag("e", self._stacked(parts[0], parts[1], "Low"))
                return _tag("limUpp", lower, self._part("lim", parts[2]))
            case "mfenced":
                return self._fenced(element.get("open", ""), parts, element.get("close", ""))
            case "mrow" if parts and parts[0].get("form") == "prefix" and parts[0].get("fence"):
                if len(parts) > 1 and parts[-1].get("form") == "postfix":
                    return self._fenced(_sign(parts[0]), parts[1:-1], _sign(parts[-1]))
                return self._fenced(_sign(parts[0]), parts[1:], "")
            case "mrow" if len(parts) > 1 and all(map(_is_upright, parts)):
                return _words("".join(element.itertext()))
            case "mtable":
                return self._matrix(parts)
            case "menclose":
                return _tag("borderBox", _tag("e", self.row(parts)))
            case "mphantom":
                return _tag("phant", _set("phantPr", show=0), _tag("e", self.row(parts)))
        return self.row(parts)

    def _fenced(self, opening: str, inside: list[Element], closing: str) -> str:
        return _tag("d", _set("dPr", begChr=opening, endChr=closing), _tag("e", self.row(inside)))

    def _stacked(self, base: Element, mark: Element, side: str) -> str:
        sign, position = _sign(mark), "top" if side == "Upp" else "bot"
        if sign in ("―", "_", "‾"):
            return _tag("bar", _set("barPr", pos=position), self._part("e", base))
        if sign in ("⏟", "⏞"):
            settings = _set("groupChrPr", chr=sign, pos=position, vertJc="bot" if side == "Upp" else "top")
            return _tag("groupChr", settings, self._part("e", base))
        if sign in _ACCENTS and side == "Upp":
            return _tag("acc", _set("accPr", chr=_ACCENTS[sign]), self._part("e", base))
        return _tag(f"lim{side}", self._part("e", base), self._part("lim", mark))

    def _matrix(self, rows: list[Element]) -> str:
        widest = max(rows, key=len, default=Element("mtr"))
        columns = (_tag("mc", _set("mcPr", count=1, mcJc=c.get("columnalign", "center"))) for c in widest)
        filled = ([*row, *[Element("mtd")] * (len(widest) - len(row))] for row in rows)
        lines = (_tag("mr", *(_tag("e", self.row(list(cell))) for cell in row)) for row in filled)
        return _tag("m", _tag("mPr", _tag("mcs", *columns)), *lines)


def _token(element: Element) -> str:
    text, variant = element.text or "", element.get("mathvariant", "")
    if element.tag != "mn" and ((len(text) > 1 and not variant) or text in "()[]{}|‖%#&*∗"):
        return _words(text)
    if variant in _ALPHABETS:
        return _run(text, _set("rPr", scr=variant, sty="p"))
    upright = element.tag != "mi" or "Α" <= text <= "Ω"
    style = _STYLES.get(variant, "p" if upright else "")
    return _run(text, _set("rPr", sty=style) if style else "")


def _space(width: str) -> str:
    ems = float(width[:-2]) if width.endswith("em") and width[:-2].replace(".", "", 1).isdecimal() else 0
    return _words("\u2003" * min(round(ems), 10) or _THIN) if ems else ""
