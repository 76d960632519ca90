"""A number as someone printed it, which is known only to its last digit."""

import re
from dataclasses import dataclass
from decimal import Decimal

from statreport.study.config import PRINTED_NUMBER


@dataclass(frozen=True)
class PrintedNumber:
    value: Decimal
    bound: str
    """ "<" or ">" where only a bound was printed."""
    percent: bool

    @property
    def decimals(self) -> int:
        return -int(self.value.as_tuple().exponent)

    def matches(self, number: float) -> bool:
        """Whether a number, in the printed one's unit, could have been printed so."""
        # A tie may have been rounded either way, and its last bits are noise.
        half = 0.5 * 10.0**-self.decimals * (1 + 1e-9)
        gap = number - float(self.value)
        return gap < 0 if self.bound == "<" else gap > 0 if self.bound == ">" else abs(gap) <= half


def read_printed(text: str) -> PrintedNumber | None:
    found = re.fullmatch(PRINTED_NUMBER, text)
    if not found:
        return None
    bound, digits, percent = found.groups()
    return PrintedNumber(Decimal(digits.replace(",", "").replace("−", "-")), bound, bool(percent))
