"""Which terms the tables of coefficients show, under `[paper] keep` and `drop`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from statreport.errors import did_you_mean
from statreport.paper.naming import INTERCEPT

if TYPE_CHECKING:
    from statreport.study.outcome import Study


def shown_terms(study: Study, terms: Iterable[str]) -> list[str]:
    """`keep` also gives the order. A name stands for one coefficient, or for all those of a term."""
    paper = study.project.config.paper
    if paper.keep is None and not paper.drop:
        return list(terms)
    aliases = _aliases(study)
    left = [term for term in terms if aliases.get(term, {term}).isdisjoint(paper.drop)]
    if paper.keep is None:
        return left
    return list(
        dict.fromkeys(term for name in paper.keep for term in left if name in aliases.get(term, {term}))
    )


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
    aliases: dict[str, set[str]] = {}
    for design in {id(model.fit.design): model.fit.design for model in study.models.values()}.values():
        for column, term in zip(design.columns, design.assign, strict=True):
            names = {column, design.term_labels[term - 1] if term else column}
            aliases.setdefault(column, set()).update(names, (name.replace("`", "") for name in names))
    return aliases
