"""What templates can use: the live numbers, the facts, and functions that name and point to things."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from statreport.errors import InputError, did_you_mean
from statreport.paper.document import Inline, Inlines
from statreport.paper.draft import Reference
from statreport.paper.exhibits import Exhibits, Showing

if TYPE_CHECKING:
    from statreport.paper.facts.models import ModelFacts
    from statreport.paper.facts.study import Facts
    from statreport.paper.naming import Naming

_PAGE_OF_ROWS = 50
"""A longer table follows the text that discusses it, which it would otherwise bury."""
_DOT = re.compile(r"(?<![\w.`])\.(?![\w.`])")


def template_context(
    results: Mapping[str, Any], facts: Facts, naming: Naming, exhibits: Exhibits, sections: Collection[str]
) -> dict[str, Any]:
    wording, study = naming.wording, naming.study
    models = [*study.models, *study.companions, *study.skipped]

    def present(key: str) -> list[str]:
        return [key] if key in sections else exhibits.shown(key)

    def see(*keys: str, exact: bool = False) -> Inlines:
        """A pointer in brackets to those of the keys that the paper shows; nothing if it shows none."""
        parts: list[Inline] = []
        for target in dict.fromkeys(
            found for key in keys for found in present(key) if found == key or not exact
        ):
            parts += [wording.text("words.see.between" if parts else "words.see.open"), Reference(target)]
        return (*parts, wording.text("words.see.close")) if parts else ()

    def of_model(name_of: Callable[[str], Any]) -> Callable[[Any], Any]:
        def checked(name: str) -> Any:
            if name not in models:
                raise InputError(f'no model "{name}"{did_you_mean(name, models)}')
            return name_of(name)

        return _for_each(checked)

    return {
        **results,
        "facts": facts,
        "variable": _for_each(naming.variable),
        "term": _for_each(lambda name: naming.term(name, in_prose=True)),
        "model": of_model(naming.model_phrase),
        "heading": of_model(naming.model_title),
        "has_own_name": of_model(naming.has_own_name),
        "part": _for_each(naming.part),
        "method": _for_each(lambda kind: wording.text(f"words.models.{kind}.method")),
        "measure": _for_each(lambda name: wording.text(f"words.measures.{name}")),
        "check": _for_each(lambda name: wording.text(f"words.checks.{name}")),
        "shown": lambda key: bool(present(key)),
        "long": lambda key: len(getattr(exhibits.made.get(key), "rows", ())) > _PAGE_OF_ROWS,
        "see": see,
        "show": lambda key: Showing(key),
        "agree": _agree,
        "each": lambda macro, items: [macro(item) for item in items],
        "by_formula": _by_formula,
    }


def _for_each(name_of: Callable[[str], Any]) -> Callable[[Any], Any]:
    return lambda names: name_of(names) if isinstance(names, str) else [name_of(name) for name in names]


def _agree(subject: float | Sequence[Any], singular: Any, plural: Any) -> Any:
    return singular if (len(subject) if isinstance(subject, Sequence) else subject) == 1 else plural


def _by_formula(models: Iterable[ModelFacts]) -> list[dict[str, Any]]:
    names: dict[str, list[str]] = {}
    for model in models:
        names.setdefault(" ".join(model.formula.split()), []).append(model.name)
    return [
        {"formula": text, "names": group, "dotted": bool(_DOT.search(text))} for text, group in names.items()
    ]
