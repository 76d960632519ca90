"""The evaluated arguments of a call, each checked as it is asked for, with the caret under the culprit."""

from dataclasses import dataclass

import numpy as np

from statreport.errors import InputError
from statreport.formula.scope import Scope
from statreport.formula.syntax import Call, Span
from statreport.formula.values import Contrast, Factor, Numbers, Vector

Value = Vector | Contrast | None


def need_vector(value: Value, span: Span) -> Vector:
    if isinstance(value, Contrast):
        raise span.error("a contrast belongs inside C()", "Write C(factor, contrast).")
    if value is None:
        raise span.error("NULL has no values to use here")
    return value


def need_numbers(value: Value, span: Span) -> Numbers:
    vector = need_vector(value, span)
    if isinstance(vector, Factor):
        example = f', such as "{vector.levels[0]}"' if vector.levels else ""
        raise span.error(
            f"numbers are needed here, but this is {'text' if vector.text else 'a factor'}{example}",
            "Use a numeric column, or compare this one with ==.",
        )
    return vector


@dataclass(frozen=True, slots=True)
class Arguments:
    call: Call
    scope: Scope
    values: dict[str, Value]
    dots: list[tuple[Vector, Span]]

    def given(self, name: str) -> bool:
        """Whether the argument is there and is not NULL."""
        return self.values.get(name) is not None

    def span(self, name: str) -> Span:
        return self.call.matched[name].span if name in self.call.matched else self.call.span

    def error(self, name: str, message: str, advice: str = "") -> InputError:
        return self.span(name).error(message, advice)

    def vector(self, name: str) -> Vector:
        return need_vector(self.values.get(name), self.span(name))

    def numbers(self, name: str) -> Numbers:
        return need_numbers(self.values.get(name), self.span(name))

    def floats(self, name: str) -> np.ndarray:
        return self.numbers(name).floats.ravel(order="F")

    def number(self, name: str, default: float) -> float:
        if not self.given(name):
            return default
        values = self.floats(name)
        if len(values) != 1 or np.isnan(values[0]):
            raise self.error(name, f"{name} must be a single value, and not NA")
        return float(values[0])

    def count(self, name: str, default: int, lowest: int, highest: int) -> int:
        number = self.number(name, default)
        if not lowest <= number <= highest:
            raise self.error(name, f"{name} is {number:,.15g}, but must be from {lowest:,} to {highest:,}")
        return int(number)

    def flag(self, name: str, default: bool = False) -> bool:
        return bool(self.number(name, default))
