"""Which terms the tables of coefficients show, under `[paper] keep` and `drop`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from statreport.errors import did_you_mean
from statreport.paper.naming import INTERCEPT

if TYPE_CHECKING:
    from statreport.formula.design import Design
    from statreport.study.outcome import Study


def shown_terms(study: Study, terms: Iterable[str]) -> list[str]:
    paper = study.project.config.paper
    if paper.keep is None and not paper.drop:
        return list(terms)
    return chosen_terms(terms, _aliases(study), paper.keep, paper.drop)


def chosen_terms(
    terms: Iterable[str], aliases: dict[str, set[str]], keep: Sequence[str] | None, drop: Sequence[str]
) -> list[str]:
    """`keep` also gives the order."""
    left = [term for term in terms if aliases.get(term, {term}).isdisjoint(drop)]
    if keep is None:
        return left
    return list(dict.fromkeys(term for name in keep for term in left if name in aliases.get(term, {term})))


def term_aliases(designs: Iterable[Design]) -> dict[str, set[str]]:
    """The names that pick each coefficient: its own, and that of its term."""
    aliases: dict[str, set[str]] = {}
    for design in {id(design): design for design in designs}.values():
        for column, term in zip(design.columns, design.assign, strict=True):
            names = {column, design.term_labels[term - 1] if term else column}
            aliases.setdefault(column, set()).update(names, (name.replace("`", "") for name in names))
    return aliases


def unknown_terms(study: Study) -> Iterator[tuple[str, str]]:
    """The config's key and the complaint, for each name in keep, drop or labels that the study lacks."""
    config = study.project.config
    named = {"keep": config.paper.keep or [], "drop": config.paper.drop, "labels": list(config.paper.labels)}
    if not any(named.values()):
        return
    # A variable that the config describes stays known when a swapped formula leaves it out.
    known = {INTERCEPT, *study.data.frame.columns, *config.variables}.union(*_aliases(study).values())
    known |= {model.response for model in study.models.values()}
    known |= {
        f"{name}{level}" for name, variable in config.variables.items() for level in variable.levels or ()
    }
    for key, names in named.items():
        for name in names:
            if name not in known:
                yield f"paper.{key}", f'no model has a term "{name}"{did_you_mean(name, sorted(known))}'


def _aliases(study: Study) -> dict[str, set[str]]:
    return term_aliases(model.fit.design for model in study.models.values())
