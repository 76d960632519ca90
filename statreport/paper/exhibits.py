"""The tables and figures of a paper, as `[paper]` chooses, orders and captions them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from statreport.errors import did_you_mean
from statreport.paper.document import Block, Caption, Figure, Table
from statreport.paper.draft import Placement
from statreport.paper.spacing import spaced

if TYPE_CHECKING:
    from statreport.paper.wording import Wording
    from statreport.study.load import Project

_KINDS = {
    "tbl": "variables coding overview correlations coefficients errors component-coefficients eigenvalues "
    "scores groups intervals ratios nested vif influence robust stepwise negative-binomial lead "
    "agreement differences published",
    "fig": "factors response pairs boxes paths scree roc predictions coefficients",
}
_KINDS_BY_MODEL = {"tbl": "variance loadings anova", "fig": "validation diagnostics"}
_LISTS = {"tbl": "tables", "fig": "figures"}


class Showing(Placement):
    """The spot for all that the paper shows of one kind, which may be nothing."""


class Exhibits:
    """A key is sound if some study could have it, so that swapping a formula never invalidates the config."""

    def __init__(self, made: Mapping[str, Table | Figure], project: Project) -> None:
        self.made, self.project = dict(made), project
        paper = project.config.paper
        self._orders = {
            prefix: [key for name in names for key in self.of_kind(_with_prefix(name, prefix))]
            for prefix, names in (("tbl", paper.tables), ("fig", paper.figures))
            if names is not None
        }
        self.hidden = {key for key in made if key not in self._orders.get(key[:3], made)}

    def of_kind(self, key: str) -> list[str]:
        """The exhibit of that key, and those that continue it as -2, -3."""
        return [made for made in self.made if made == key or (made.startswith(key) and _stem(made) == key)]

    def shown(self, key: str) -> list[str]:
        return [made for made in self.of_kind(key) if made not in self.hidden]

    def unknown_keys(self) -> Iterator[tuple[str, str]]:
        """The config's key and the complaint, for each name that is no table or figure."""
        config = self.project.config
        known = {f"{prefix}-{kind}" for prefix, kinds in _KINDS.items() for kind in kinds.split()}
        for prefix, kinds in _KINDS_BY_MODEL.items():
            known |= {f"{prefix}-{kind}-{model}" for kind in kinds.split() for model in config.models}
        known |= set(self.made)
        named = [
            (setting, name, _with_prefix(name, prefix), prefix)
            for prefix, setting in _LISTS.items()
            for name in getattr(config.paper, setting) or ()
        ]
        named += [("captions", name, name, "") for name in config.paper.captions]
        for setting, name, key, prefix in named:
            candidates = sorted(candidate for candidate in known if candidate.startswith(prefix))
            if key not in candidates and _stem(key) not in candidates:
                here = ", ".join(made for made in self.made if made.startswith(prefix))
                what = {"tbl": "table", "fig": "figure"}.get(prefix, "table or figure")
                hint = did_you_mean(key, candidates) or f"\nThis study has: {here}"
                yield f"paper.{setting}", f'no {what} "{name}"{hint}'

    def captioned(
        self, wording: Wording, contexts: Mapping[str, Mapping[str, Any]]
    ) -> dict[str, Table | Figure]:
        """With the config's captions. A single wording is for the paper's own language."""
        exhibits = dict(zip(self.made, spaced(self.made.values(), wording), strict=True))
        for key, given in self.project.config.paper.captions.items():
            if key not in exhibits:
                continue
            texts = {wording.language: given} if isinstance(given, str) else given
            where = self.project.place(f"paper.captions.{key}")
            captions = tuple(
                Caption(
                    speaker.line(texts[speaker.language], contexts[speaker.language], where),
                    language=speaker.language,
                )
                if speaker.language in texts
                else caption
                for speaker, caption in zip(wording.languages, exhibits[key].captions, strict=True)
            )
            exhibits[key] = replace(exhibits[key], captions=captions)
        return exhibits

    def placed(self, blocks: Iterable[Block]) -> list[Block]:
        """With each Showing replaced by the placements that it stands for."""
        return [
            part
            for block in blocks
            for part in (map(Placement, self.shown(block.key)) if isinstance(block, Showing) else (block,))
        ]

    def in_order(self, body: Sequence[Block]) -> list[Block]:
        """As LaTeX does with floats, each exhibit waits until those listed before it have appeared."""
        for order in self._orders.values():
            body = list(_waiting_their_turn(body, list(dict.fromkeys(order))))
        return list(body)


def _waiting_their_turn(body: Iterable[Block], order: list[str]) -> Iterator[Block]:
    listed = set(order)
    waiting: dict[str, Block] = {}
    for block in body:
        if isinstance(block, Placement) and block.key in listed:
            waiting.setdefault(block.key, block)
            while order and order[0] in waiting:
                yield waiting[order.pop(0)]
        else:
            yield block
    yield from (waiting[key] for key in order if key in waiting)


def _with_prefix(name: str, prefix: str) -> str:
    return name if name[:4] in ("tbl-", "fig-") else f"{prefix}-{name}"


def _stem(key: str) -> str:
    return re.sub(r"-\d+$", "", key)
