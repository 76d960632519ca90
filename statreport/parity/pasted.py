"""The numbers in a summary of an lm or glm, as R prints it."""

import re
from collections.abc import Iterator

ESTIMATE = "coefficients"
COLUMNS = {
    "Estimate": ESTIMATE,
    "Std. Error": "std_errors",
    "t value": "test_statistics",
    "z value": "test_statistics",
    "Pr(>|t|)": "p_values",
    "Pr(>|z|)": "p_values",
}

_HEADING = "|".join(re.escape(heading).replace(r"\ ", r"\s+") for heading in COLUMNS)
_VALUE = r"(?:<\s*)?-?(?:\d+\.?\d*(?:e[-+]\d+)?|NA|NaN|Inf)"
_FOOTER = {
    r"Residual standard error: (#) on (#) degrees": ("sigma", "df_residual"),
    r"Multiple R-squared: (#), Adjusted R-squared: (#)": ("r_squared", "adj_r_squared"),
    r"F-statistic: (#) on (#) and # DF, p-value: (#)": ("statistic", "df", "p_value"),
    r"Null deviance: (#) on (#) degrees": ("null_deviance", "df_null"),
    r"Residual deviance: (#) on (#) degrees": ("deviance", "df_residual"),
    r"family taken to be (#)": ("dispersion",),
    r"AIC: (#)": ("aic",),
    r"Theta: (#) Std. Err.: (#)": ("theta", "theta_se"),
}


def read_summary(text: str) -> dict[str, dict[str, str]]:
    """Each printed number, by quantity and then by term or statistic. Empty if there is no table of estimates."""
    # knitr and reprex put a mark before each line of output.
    lines = [re.sub(r"^\s*(##|#>|#) ?", "", line).replace("−", "-").strip() for line in text.splitlines()]
    found: dict[str, dict[str, str]] = {}
    for quantity, term, value in _table(lines):
        found.setdefault(quantity, {})[term] = value
    if ESTIMATE not in found:
        return {}
    words = " ".join(" ".join(lines).split())
    for pattern, names in _FOOTER.items():
        if match := re.search(pattern.replace("#", _VALUE), words):
            found.setdefault("statistics", {}).update(zip(names, match.groups(), strict=True))
    return found


def _table(lines: list[str]) -> Iterator[tuple[str, str, str]]:
    """A table too wide for the console comes in blocks, each under its own headings."""
    quantities: list[str] = []
    for line in filter(None, lines):
        if re.fullmatch(rf"(?:(?:{_HEADING})\s*)+", line):
            quantities = [COLUMNS[" ".join(heading.split())] for heading in re.findall(_HEADING, line)]
        elif line == "---" or line.startswith(("Signif. codes", "Residual standard error", "(Dispersion")):
            quantities = []
        elif quantities:
            values = rf"\s+({_VALUE})" * len(quantities)
            if row := re.fullmatch(rf"(.*?[^\s<]|.*?\S){values}(?:\s+(?:\*{{1,3}}|\.))?", line):
                term, *cells = row.groups()
                yield from ((quantity, term, cell) for quantity, cell in zip(quantities, cells, strict=True))
