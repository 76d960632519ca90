"""A language's phrases and templates, with a study's own in place of the built-in ones."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from numbers import Integral
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from statreport.errors import InputError, did_you_mean
from statreport.paper.confined import text_inside
from statreport.paper.document import Block, Caption, Inlines, Number
from statreport.paper.markdown import read_blocks, read_line
from statreport.paper.prose_engine import ProseEngine, Written
from statreport.paper.sandbox import template_roots

if TYPE_CHECKING:
    from statreport.study.load import Project

FALLBACK = "en"


def study_wording(project: Project) -> Wording:
    paper = project.config.paper
    try:
        templates = project.resolve(paper.templates) if paper.templates else None
        if templates and not templates.is_dir():
            raise InputError(f'no folder "{paper.templates}" in the study\'s folder')
    except InputError as error:
        raise error.at(project.place("paper.templates")) from None
    try:
        return Wording(project.config.language, project.folder, templates, paper.digits)
    except InputError as error:
        raise error.at(project.place("language")) from None


class Wording:
    def __init__(
        self, language: str = "en", folder: Path | None = None, templates: Path | None = None, digits: int = 4
    ) -> None:
        self.language, self.folder, self.templates, self.digits = language, folder, templates, digits
        # "pt-BR" takes what it lacks from "pt", and that from English.
        tags = dict.fromkeys([language, language.replace("_", "-").partition("-")[0].lower()])
        roots = [root for tag in tags for root in template_roots(f"prose/{tag}", templates)]
        if not any(root.is_dir() for root in roots):
            known = {path.name for root in template_roots("prose", templates) for path in root.glob("*/")}
            raise InputError(
                f'no templates for the language "{language}". There are: {", ".join(sorted(known))}\n'
                f"To add it, put its files in prose/{language}/ within the folder that paper.templates names"
            )
        if FALLBACK not in tags:
            roots += template_roots(f"prose/{FALLBACK}", templates)
        self._engine = ProseEngine(roots, folder, digits)
        self._engine.add_filters({"series": self._series, "words": self._in_words})
        self._files: dict[str, dict[str, tuple[str, str]]] = {}

    @cached_property
    def languages(self) -> tuple[Wording, ...]:
        """Those of the captions and abstracts: this one, and the second that its folder may declare."""
        second = self.text("language.second")
        if second in ("", self.language):
            return (self,)
        return self, Wording(second, self.folder, self.templates, self.digits)

    def has(self, key: str) -> bool:
        return key in self._phrase_file(key)

    def phrases(self, prefix: str) -> dict[str, str]:
        """All the phrases under a key, as they are written."""
        found = self._phrase_file(prefix).items()
        return {key[len(prefix) + 1 :]: text for key, (text, _) in found if key.startswith(prefix + ".")}

    def text(self, key: str, /, **values: Any) -> str:
        return self._engine.slots.plain(self._phrase(key, values).text)

    def inlines(self, key: str, /, **values: Any) -> Inlines:
        return read_line(self._phrase(key, values))

    def captions(self, key: str, /, **values: Any) -> tuple[Caption, ...]:
        """One for each language. A value that differs by language is a function of the Wording."""
        return tuple(
            Caption(
                wording.inlines(
                    key, **{name: v(wording) if callable(v) else v for name, v in values.items()}
                ),
                language=wording.language,
            )
            for wording in self.languages
        )

    def series(self, items: Iterable[str], conjunction: str = "and", limit: int | None = None) -> str:
        return self._engine.slots.plain(self._series(items, conjunction, limit))

    def has_template(self, name: str) -> bool:
        return self._engine.find(name) is not None

    def template(self, name: str, context: Mapping[str, Any]) -> tuple[Block, ...]:
        path = self._engine.find(name)
        if path is None:
            raise InputError(f'no template "{name}" for the language "{self.language}"')
        return read_blocks(self._engine.write(*self._engine.read(path), context), self.folder)

    def file(self, name: str, context: Mapping[str, Any]) -> tuple[Block, ...]:
        """An author's Markdown file. Its pictures are named from its own folder."""
        written = self._engine.write(text_inside(self.folder, name), name, context)
        return read_blocks(written, self.folder, PurePosixPath(name.replace("\\", "/")).parent)

    def markdown(self, text: str, context: Mapping[str, Any], where: str = "text") -> tuple[Block, ...]:
        return read_blocks(self._engine.write(text, where, context, lines=False), self.folder)

    def line(self, text: str, context: Mapping[str, Any], where: str = "text") -> Inlines:
        return read_line(self._engine.write(text, where, context, lines=False))

    def _phrase(self, key: str, values: Mapping[str, Any]) -> Written:
        phrases = self._phrase_file(key)
        if key not in phrases:
            raise InputError(
                f'no phrase "{key}" in the language "{self.language}"{did_you_mean(key, phrases)}'
            )
        text, file = phrases[key]
        return self._engine.write(text, f"{file}, {key.partition('.')[2]}", values, lines=False)

    def _phrase_file(self, key: str) -> dict[str, tuple[str, str]]:
        """Each phrase of the file that a key starts with, and the file that it came from."""
        stem = key.partition(".")[0]
        if stem not in self._files:
            phrases: dict[str, tuple[str, str]] = {}
            for path in (root / f"{stem}.toml" for root in reversed(self._engine.roots)):
                if path.exists():
                    text, file = self._engine.read(path)
                    try:
                        phrases |= {key: (text, file) for key, text in _flat(stem, tomllib.loads(text))}
                    except (tomllib.TOMLDecodeError, RecursionError) as error:
                        raise InputError(f"{file}: not valid TOML: {error}") from None
            self._files[stem] = phrases
        return self._files[stem]

    def _series(self, items: Iterable[Any], conjunction: str = "and", limit: int | None = None) -> str:
        items = list(items)
        last = self.text(f"language.series.{conjunction}")
        # "And 1 other" takes as much room as the name would.
        if limit is not None and len(items) > limit + 1:
            rest = Markup(self._phrase("language.series.others", {"n": len(items) - limit}).text)
            items, last = [*items[:limit], rest], ""
        between = self.text("language.series.between")
        pieces = [piece for item in items for piece in (between, item)][1:]
        if len(items) > 1:
            pieces[-2] = last
        return self._engine.joined(pieces)

    def _in_words(self, number: Any) -> Any:
        key = f"language.numbers.{number}"
        if self.has(key):
            return self.text(key)
        return Number(int(number), 0, grouped=True) if isinstance(number, Integral) else number


def _flat(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flat(f"{key}.{name}", inner)
    else:
        yield key, str(value)
