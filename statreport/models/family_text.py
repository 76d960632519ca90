"""A family as it is typed in R, such as `binomial(link = "probit")`, read without evaluating anything."""

import re
from dataclasses import dataclass
from functools import lru_cache

from statreport.errors import InputError, did_you_mean
from statreport.rbase.formats import format_number

DEFAULT_LINKS = {
    "gaussian": "identity",
    "binomial": "logit",
    "poisson": "log",
    "Gamma": "inverse",
    "inverse.gaussian": "1/mu^2",
    "quasibinomial": "logit",
    "quasipoisson": "log",
    "quasi": "identity",
}
LINKS = ("logit", "probit", "cauchit", "cloglog", "identity", "log", "sqrt", "1/mu^2", "inverse")
VARIANCES = ("constant", "mu(1-mu)", "mu", "mu^2", "mu^3")

_CALL = re.compile(r"(?:stats::)?([\w.]+)(?:\((.*)\))?")
_NUMBER = r"(?:[0-9]{1,9}\.?[0-9]{0,24}|\.[0-9]{1,24})(?:e-[0-9]{1,2})?"
_POWER = re.compile(rf"power\((?:lambda=)?(-?{_NUMBER})(?:/({_NUMBER}))?\)")


@dataclass(frozen=True)
class FamilyName:
    name: str
    link: str
    variance: str | None = None
    """For quasi."""
    power: float | None = None
    """For a link made by R's `power`."""

    @property
    def source(self) -> str:
        """R source, made from known names and numbers alone."""
        link = f'"{self.link}"' if self.power is None else f"power({self.power!r})"
        if self.variance:
            return f'quasi(link = {link}, variance = "{self.variance}")'
        return self.name if self.link == DEFAULT_LINKS[self.name] else f"{self.name}(link = {link})"


def parse_family(text: str) -> FamilyName:
    if not isinstance(text, str):
        raise InputError(f"family: found {text!r}. Give it as text, such as 'binomial(link = \"probit\")'.")
    return _parse(text)


@lru_cache(maxsize=64)
def _parse(text: str) -> FamilyName:
    call = _CALL.fullmatch(re.sub(r"""[\s"']""", "", text))
    name = (call[1] if call else text).replace("inverse_", "inverse.")
    if re.match(r"(MASS::)?neg(ative)?[._ ]?bin|nb$", name):
        raise InputError(
            f'family: found "{text}". For the negative binomial use glm_nb, the method "glm.nb".'
        )
    _check("family", name, tuple(DEFAULT_LINKS))
    given = _arguments(call[2] if call else None, ["link", "variance"] if name == "quasi" else ["link"], text)
    link, power = given.get("link", DEFAULT_LINKS[name]), None
    if (found := _POWER.fullmatch(link)) and float(found[2] or 1):
        exponent = float(found[1]) / float(found[2] or 1)
        if exponent <= 0 or exponent == 1:
            link = "identity" if exponent == 1 else "log"
        else:
            link, power = f"mu^{format_number(round(exponent, 3), 15)}", exponent
    else:
        _check("link", link, LINKS)
    if name != "quasi":
        return FamilyName(name, link, None, power)
    return FamilyName(name, link, _check("variance", given.get("variance", "constant"), VARIANCES), power)


def _arguments(inside: str | None, free: list[str], text: str) -> dict[str, str]:
    """Named arguments first, also by the start of a name, and then the others in order."""
    given = {}
    pieces = [re.fullmatch(r"(?:(\w+)=)?(.*)", piece) for piece in inside.split(",")] if inside else []
    for key, value in sorted((piece.groups("") for piece in pieces if piece), key=lambda pair: not pair[0]):
        parameter = next((parameter for parameter in free if parameter.startswith(key)), None)
        if parameter is None:
            raise InputError(
                f'family: "{key or value}" has no place in {text}. A family takes a link, and quasi a variance.'
            )
        free.remove(parameter)
        given[parameter] = value
    return given


def _check(kind: str, found: str, known: tuple[str, ...]) -> str:
    if found not in known:
        raise InputError(f'no {kind} "{found}". There are: {", ".join(known)}.{did_you_mean(found, known)}')
    return found
