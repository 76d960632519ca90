"""What an expression is evaluated in: the columns, the warnings so far, and what a fit has learned."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from statreport.errors import InputError, did_you_mean
from statreport.formula import limits
from statreport.formula.columns import Table, in_units_of
from statreport.formula.deparse import label
from statreport.formula.syntax import Name, Node, Span
from statreport.formula.terms import BUILT_IN
from statreport.formula.values import CALENDAR, Factor, Numbers, Vector, as_text

State = TypeVar("State")


class Scope:
    def __init__(
        self,
        table: Table,
        learned: dict[Any, Any] | None = None,
        *,
        refuse_unseen: bool = True,
        frozen: bool = False,
    ) -> None:
        self.table = table
        self.fitting = learned is None
        self.learned = {} if learned is None else learned
        self.frozen = frozen
        self.refuse_unseen = refuse_unseen
        self.unseen = np.zeros(table.rows, dtype=bool)
        self.warnings: list[str] = []
        self.variable: Node | None = None
        self._read: dict[str, Vector] = {}
        self._cells = self._contrast_cells = self._sequences = 0

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def column(self, node: Name) -> Vector:
        name = node.name
        if name in BUILT_IN and name not in self.table.positions:
            number, kind = BUILT_IN[name]
            return Numbers(np.array([number]), kind)
        if name not in self._read:
            self._read[name] = self.table.read(node)
        value = self._read[name]
        if not self.fitting:
            return _as_fitted(value, self.learned.get(name), node.span)
        if isinstance(value, Numbers):
            if value.kind in CALENDAR:
                self.learned[name] = value.kind
        elif self.variable and not self.is_outermost(node):
            # as.numeric(g) and relevel(g, "b") must see all the levels, though new data may hold only some.
            self.learned[name] = replace(value, codes=np.empty(0, dtype=int))
        return value

    def is_outermost(self, node: Node) -> bool:
        return self.variable is node

    def learn(self, node: Node, compute: Callable[[], State], *, kept_by_r: bool = True) -> State:
        """What a call works out from the rows. R's predict reuses it only for some outermost calls."""
        key = ("call", label(node))
        if not self.fitting:
            reuse = self.frozen or (kept_by_r and self.is_outermost(node))
            return self.learned[key] if reuse and key in self.learned else compute()
        state = compute()
        if self.variable is not None:
            self.learned[key] = state
        return state

    def among_fitted(self, factor: Factor, levels: tuple[str, ...], node: Node) -> Factor:
        """New data's factor among the levels of the fit."""
        matched = factor.with_levels(levels)
        unseen = (matched.codes < 0) & (factor.codes >= 0)
        if unseen.any():
            if self.refuse_unseen:
                raise _unseen_level(node, [factor.levels[i] for i in np.unique(factor.codes[unseen])], levels)
            self.unseen |= unseen
        return matched

    def reserve_columns(self, count: int, span: Span) -> None:
        self._cells += count * self.table.rows
        if self._cells > limits.CELLS:
            raise span.error(f"the formula's variables would hold over {limits.CELLS:,} numbers, the limit")

    def reserve_contrast(self, levels: int, span: Span) -> None:
        self._contrast_cells += levels**2
        if self._contrast_cells > limits.CONTRAST_CELLS:
            raise span.error(
                f"the factors' contrasts would hold over {limits.CONTRAST_CELLS:,} numbers, the limit"
            )

    def reserve_sequence(self, length: float, span: Span) -> None:
        limit = limits.SEQUENCE_LENGTH + 10 * self.table.rows
        if not self._sequences + length <= limit:
            raise span.error(
                f"this makes a vector of {length:,.0f} values, and the limit in all is {limit:,}"
            )
        self._sequences += int(length)


def _as_fitted(value: Vector, fitted: Factor | str | None, span: Span) -> Vector:
    if isinstance(fitted, str) and isinstance(value, Numbers):
        return in_units_of(value, fitted)
    if isinstance(fitted, Factor):
        labels = as_text(value, span).without_unused()
        known = set(fitted.levels)
        unseen = tuple(level for level in labels.levels if level not in known)
        levels = fitted.levels + unseen
        return replace(fitted, codes=labels.codes_among(levels), levels=levels, unseen=unseen)
    return value


def _unseen_level(node: Node, new: Sequence[str], known: Sequence[str]) -> InputError:
    def listed(levels: Sequence[str]) -> str:
        return ", ".join(f'"{level}"' for level in levels[:8]) + (", ..." if len(levels) > 8 else "")

    return node.span.error(
        f"{label(node)} has {'levels' if len(new) > 1 else 'a level'} that the fit never saw: {listed(new)}",
        f"{did_you_mean(new[0], known)}\nThe fit knows {listed(known)}.",
    )
