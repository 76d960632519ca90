"""TeX's habits of spacing and sizing, written into MathML where ziamath would guess otherwise."""

from __future__ import annotations

from xml.etree.ElementTree import Element

RELATIONS = frozenset("=<>≤≥≈∼≃≠≡∝∈∉⊂⊆→⇒⟹⟺↦≔∣")
BINARY = frozenset("+−±∓×⋅∗")
_OPENING = frozenset("([{⟨⌊⌈")
_UNSPACED = _OPENING | frozenset(")]}⟩⌋⌉|‖/⊤⊺!↑↓")
_LARGE = frozenset("∑∏∐∫∬∭∮⋃⋂⨁⨂⋁⋀")
_TAKE_LIMITS = {"min", "max", "lim", "sup", "inf", "arg\u2005min", "arg\u2005max"}
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_THIN = "0.167em"
# latex2mathml gives the keyboard's characters, where the font has an accent for one letter and a wide one.
_ACCENTS = {"^": ("ˆ", "\u0302"), "~": ("˜", "\u0303")}
_BOLD_DIGITS = str.maketrans("0123456789", "𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗")


def space_like_tex(mathml: Element, display: bool) -> None:
    for parent in list(mathml.iter()):
        if parent.tag == "mover" and parent[1].text in _ACCENTS:
            parent[1].text = _ACCENTS[parent[1].text][len("".join(parent[0].itertext())) > 1]
            parent.set("accent", "true")
        if parent.tag == "msub" and display and parent[0].text in _TAKE_LIMITS:
            parent.tag = "munder"
        if parent.tag == "mn" and "bold" in parent.get("mathvariant", ""):
            parent.text = (parent.text or "").translate(_BOLD_DIGITS)
        if parent.tag == "mtext" and not parent.text:
            parent.tag = "mspace"
        if parent.tag == "mtable":
            aligned = parent.get("columnspacing", "").startswith("0em")
            parent.set("columnspacing", "0em 1.5em" if aligned else "0.9em")
            parent.set("rowspacing", "0.55em" if aligned else "0.4em")
        if parent.tag in ("mrow", "mtd", "mstyle", "msqrt"):
            _space_row(parent)
        if parent.text in _LARGE:
            # ziamath would take a sum for a bracket, and then size real brackets against nothing.
            parent.set("stretchy", "false")
        if parent.text in _UNSPACED and parent.tag in ("mo", "mi"):
            parent.attrib |= {"lspace": "0", "rspace": "0"}
            # Only \left, \right and \big change a bracket's size.
            if "minsize" not in parent.attrib:
                parent.attrib.setdefault("stretchy", "false")


def _space_row(row: Element) -> None:
    children = list(row)
    for index, child in enumerate(children):
        before = next((_sign(n) for n in reversed(children[:index]) if n.tag != "mspace"), None)
        operand_before = before is not None and before not in RELATIONS | BINARY | _OPENING | {",", ";"}
        base = _base(child)
        if base.text in _UNSPACED and any(n.tag == "mtable" for n in children[max(index - 1, 0) : index + 2]):
            base.attrib.setdefault("stretchy", "true")
        elif base.text in BINARY:
            space = "0.222em" if operand_before and index + 1 < len(children) else "0"
            base.attrib |= {"lspace": space, "rspace": space}
        elif base.text in RELATIONS and base is child:
            base.tag = "mo"
            base.attrib |= {"lspace": "0.278em", "rspace": "0.278em", "stretchy": "false"}
        elif _is_name(base) or base.text in _LARGE:
            # The maths font's thin space is too thin to part two words.
            base.tag, base.text = "mo", (base.text or "").replace("\u2009", "\u2005")
            base.attrib |= {"lspace": "0", "rspace": "0"}
            after = _sign(children[index + 1]) if index + 1 < len(children) else "="
            if operand_before and not _is_name(_base(children[index - 1])):
                row.insert(list(row).index(child), Element("mspace", width=_THIN))
            if after not in RELATIONS | BINARY | _UNSPACED | {","} or not _is_name(base):
                row.insert(list(row).index(child) + 1, Element("mspace", width=_THIN))


def _base(element: Element) -> Element:
    return _base(element[0]) if element.tag in _SCRIPTED else element


def _sign(element: Element) -> str:
    return (element.text or "") if element.tag in ("mo", "mi") else ""


def _is_name(element: Element) -> bool:
    """Such as log or Var."""
    sign = _sign(element)
    return sign[:1].isascii() and sign[:1].isalpha() and (len(sign) > 1 or element.tag == "mo")
