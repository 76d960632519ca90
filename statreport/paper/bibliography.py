"""BibTeX files to the entries of a reference list."""

from __future__ import annotations

import re
import unicodedata
from collections import UserDict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from statreport.errors import InputError, did_you_mean
from statreport.paper.confined import text_inside
from statreport.paper.document import Inline, Inlines, Link, Math, Styled
from statreport.paper.markdown_inlines import tidy, web_address
from statreport.paper.plain import plain_text
from statreport.paper.sandbox import BUILT_IN
from statreport.paper.wording import Wording

if TYPE_CHECKING:
    from pybtex.database import Entry, Person

BUILT_IN_SOURCES = "prose/references.bib"
_FIELDS = {
    "title": ("title",),
    "container": ("journal", "journaltitle", "booktitle"),
    "publisher": ("publisher", "institution", "school", "organization", "howpublished"),
    "address": ("address", "location"),
    "volume": ("volume",),
    "number": ("number", "issue"),
    "pages": ("pages",),
    "edition": ("edition",),
    "note": ("note",),
}
_MARKUP = re.compile(r"(?<!\\)\$([^$]+)\$|\\(?:emph|textit|mkbibemph)\{([^{}]*)\}|\{\\(?:em|it) ([^{}]*)\}")
_SIGNS = {"textbackslash": "\\", "textasciitilde": "~", "textless": "<", "textgreater": ">"}
_SIGNS |= {"LaTeX": "LaTeX", "TeX": "TeX", "textquotesingle": "'"}


class Library:
    """The sources that a paper cites, by key. A study's own take the place of built-in ones."""

    def __init__(self, wording: Wording, file: str | None, cited: Mapping[str, str]) -> None:
        """`cited` gives the place where each key is first used."""
        self.wording = wording
        texts = {}
        if (BUILT_IN / BUILT_IN_SOURCES).exists():
            texts[BUILT_IN_SOURCES] = text_inside(BUILT_IN, BUILT_IN_SOURCES)
        if file:
            texts[file] = text_inside(wording.folder, file)
        self._entries: dict[str, Entry] = {}
        for name, text in texts.items() if cited else ():
            self._entries |= _parsed(text, name, frozenset(cited))
        for key, where in cited.items():
            if key.lower() not in self._entries:
                known = [
                    key
                    for text in texts.values()
                    for key in re.findall(r"@\w+\s*[{(]\s*([^\s,=]+)\s*,", text)
                ]
                advice = f"Add it to {file}" if file else "Name a BibTeX file in paper.bibliography"
                near = did_you_mean(key, known) or f"\n{advice}, or write \\@ for a plain @"
                raise InputError(f'{where}: no source "{key}" to cite{near}')

    def authors(self, key: str) -> str:
        """As a sentence names them."""
        entry = self._entries[key.lower()]
        names = [_family(person) for person in _people(entry)]
        if len(names) > 2 or names[1:] == ["others"]:
            return self.wording.text("language.sources.and_others", name=names[0])
        return self.wording.series(names)

    def described(self, key: str) -> Inlines:
        entry = self._entries[key.lower()]
        fields = {name.lower(): value for name, value in entry.fields.items()}
        if parent := self._entries.get(fields.get("crossref", "").lower()):
            inherited = {name.lower(): value for name, value in parent.fields.items()}
            fields = {"booktitle": inherited.get("title", "")} | inherited | fields
        values: dict[str, Any] = {
            name: _from_latex(next((fields[field] for field in choices if field in fields), ""))
            for name, choices in _FIELDS.items()
        }
        people = [_listed(person) for person in _people(entry)]
        doi = re.sub(r"^(https?://(dx\.)?doi\.org/|doi:\s*)", "", fields.get("doi", ""))
        address = re.sub(r"[\\{}]", "", f"https://doi.org/{doi}" if doi else fields.get("url", ""))
        target = web_address(address)
        return self.wording.inlines(
            "language.sources.entry",
            **values,
            kind=entry.type.lower(),
            authors=[name for name in people if name != "others"][:10],
            more_authors=len(people) > 10 or "others" in people,
            year=_text(fields.get("year") or fields.get("date", "")[:4]),
            title_stops=plain_text(values["title"]).endswith((".", "?", "!", "？")),
            link=Link(target, (address,)) if target else "",
        )


class _Macros(UserDict[str, str]):
    """@string definitions, which could otherwise double one another until the memory is gone."""

    room = 20_000_000

    def __setitem__(self, name: str, value: str) -> None:
        self.data[name.lower()] = value

    def __getitem__(self, name: str) -> str:
        value = self.data[name.lower()]
        self.room -= len(value)
        if self.room < 0:
            raise InputError("its @string definitions expand to too much text")
        return value


@lru_cache(maxsize=8)
def _parsed(text: str, name: str, wanted: Collection[str]) -> dict[str, Entry]:
    from pybtex.database.input.bibtex import Parser
    from pybtex.exceptions import PybtexError

    parser = Parser(wanted_entries=wanted)
    parser.macros = _Macros(parser.macros)
    try:
        # BibTeX itself takes an @ in a commented line for the start of an entry.
        entries = parser.parse_string(re.sub(r"(?m)^[ \t]*%.*", "", text)).entries
    except (PybtexError, InputError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        message = re.sub(r" in line \d+", "", str(error))
        raise InputError(f"{name}{f', line {line}' if line else ''}: not valid BibTeX: {message}") from None
    return {key.lower(): entry for key, entry in entries.items()}


def _people(entry: Entry) -> list[Person]:
    return list(entry.persons.get("author") or entry.persons.get("editor") or [])


def _family(person: Person) -> str:
    family = _text(" ".join(person.prelast_names + person.last_names))
    chinese = family and unicodedata.east_asian_width(family[0]) == "W"
    return family + _text("".join(person.first_names)) if chinese else family


def _listed(person: Person) -> str:
    """Such as "Hoerl AE". A Chinese name stays whole."""
    family = _family(person)
    if family and unicodedata.east_asian_width(family[0]) == "W":
        return family
    given = _text(" ".join(person.first_names + person.middle_names))
    initials = "".join(name[0] for name in re.split(r"[\s.-]+", given) if name)
    return " ".join(filter(None, [family, initials, _text(" ".join(person.lineage_names))]))


def _text(latex: str) -> str:
    return plain_text(_from_latex(latex))


def _from_latex(latex: str) -> Inlines:
    def parts() -> Iterator[Inline]:
        start = 0
        for found in _MARKUP.finditer(latex):
            yield _decoded(latex[start : found.start()])
            yield Math(found[1]) if found[1] else Styled("emphasis", (_decoded(found[2] or found[3] or ""),))
            start = found.end()
        yield _decoded(latex[start:])

    return tidy(list(parts()))


def _decoded(latex: str) -> str:
    if "\\" in latex:
        import codecs

        import latexcodec  # noqa: F401  (registers the codec)

        # The codec drops outer spaces, takes % for a comment, and misses accents on a letter in braces.
        latex = re.sub(r"(\\[\"'`^~=.])\{(\\?\w)\}", r"\1\2", re.sub(r"(?<!\\)%", r"\\%", latex))
        latex = re.sub(r"(\\[cvuHkr])\{(\w)\}", r"{\1 \2}", latex)
        latex = re.sub(r"\\([&%_#$])", r"{\\\1}", latex)
        latex = codecs.decode("{" + latex + "}", "ulatex")  # type: ignore[call-overload]
    latex = (
        latex.replace("---", "—").replace("--", "–").replace("~", " ").replace("``", "“").replace("''", "”")
    )
    return re.sub(r"\\([A-Za-z]+) ?|\\(.)|[{}]", lambda found: found[2] or _SIGNS.get(found[1], ""), latex)
