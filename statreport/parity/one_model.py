"""One model beside what an R user already has: a CSV file of its coefficients, or its pasted summary."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from statreport.data.encoding import find_encoding
from statreport.data.read import read_data
from statreport.errors import InputError
from statreport.parity.compare import compare_part, name_differences
from statreport.parity.pasted import COLUMNS, ESTIMATE, read_summary
from statreport.parity.printed import read_printed
from statreport.parity.quantities import NOISE, Part, Quantity, coefficient_floors
from statreport.parity.verdict import Agreement, Comparison, Difference
from statreport.study.config import Check
from statreport.study.outcome import FittedModel
from statreport.study.results import COEFFICIENT_COLUMNS, plain
from statreport.study.validate import respelt

_HEADINGS = COLUMNS | COEFFICIENT_COLUMNS
_LARGEST_FILE = 20_000_000


def compare_model(model: FittedModel, file: Path, limits: Check) -> Comparison:
    if not file.is_file():
        raise InputError(f"{file}: no such file")
    if file.stat().st_size > _LARGEST_FILE:
        raise InputError(f"{file}: this is too large to be one model's coefficients")
    text = file.read_text(find_encoding(file), errors="replace")
    if text.lstrip("\ufeff \r\n").startswith("{"):
        raise InputError(f"{file}: this is a whole study's fixture. Check against it without --model")
    if any(mark in text for mark in ("Coefficients:", "test of coefficients:", "Signif. codes")):
        # summary always has the classical errors, and coeftest may have the model's own.
        vcov = model.plan.settings.vcov if "test of coefficients:" in text else None
        agreement = _compare_summary(model, read_summary(text), file, vcov)
    else:
        agreement = _compare_table(model, _read_coefficients(file), limits)
    return Comparison(
        "agrees" if agreement.agrees else "differs", str(file), limits.tolerance, {}, (agreement,)
    )


def _read_coefficients(file: Path) -> pd.DataFrame:
    table = read_data(file)
    table = table.rename(columns=lambda heading: _HEADINGS.get(respelt(heading, _HEADINGS), heading))
    if isinstance(table.index, pd.RangeIndex):
        names = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
        table = table.set_index(names[0]) if names else table.iloc[:, :0]
    # as.matrix(coef(cv, s = ...)) names its one column after s.
    table = table.set_axis([ESTIMATE], axis=1) if table.shape[1] == 1 else table
    table = table.loc[:, table.columns.isin(_HEADINGS.values())]
    numeric = all(pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes)
    if ESTIMATE not in table or not numeric or not table.columns.is_unique or not table.index.is_unique:
        raise InputError(
            f"{file}: expected a row for each term, with its name and its estimate, as written by "
            "write.csv(coef(summary(fit)), FILE) or write.csv(broom::tidy(fit), FILE); or all that summary(fit) prints"
        )
    return table


def _compare_table(model: FittedModel, theirs: pd.DataFrame, limits: Check) -> Agreement:
    floors = coefficient_floors(model)
    natural = {term: floor / NOISE for term, floor in floors.items()}
    scales = {ESTIMATE: floors, "test_statistics": NOISE, "conf_low": natural, "conf_high": natural}

    def beside(ours: pd.DataFrame) -> Agreement:
        # summary's table has no row for an aliased term.
        ours = ours[ours["estimate"].notna() | ours.index.isin(theirs.index)].rename(
            columns=COEFFICIENT_COLUMNS
        )
        quantities = (
            Quantity(name, plain(ours[name]), scales.get(name, 0.0), named=name == ESTIMATE)  # type: ignore[arg-type]
            for name in theirs
            if name in ours
        )
        return compare_part(Part(model.name, (), tuple(quantities)), plain(theirs.T), limits)

    if model.plan.group != "regression":
        return beside(model.coefficients)
    # The file may come from summary, which always has the classical errors, or from coeftest.
    bounds = "conf_low" in theirs or "conf_high" in theirs
    kinds = dict.fromkeys([model.plan.settings.vcov, None])
    tables = (model.fit.tidy(vcov=vcov, conf_int=bounds).set_axis(model.coefficients.index) for vcov in kinds)
    return min(map(beside, tables), key=lambda agreement: len(agreement.differences))


def _compare_summary(
    model: FittedModel, theirs: dict[str, dict[str, str]], file: Path, vcov: str | None
) -> Agreement:
    if model.plan.group != "regression":
        raise InputError(f'a pasted summary is for lm and glm, and "{model.name}" is {model.plan.method}')
    if not theirs:
        raise InputError(
            f"{file}: no table of coefficients follows the heading. Paste all that summary(fit) prints"
        )
    fit = model.fit
    # R strips nothing from a term's name, but spaces at its end cannot be told from padding.
    table = fit.tidy(vcov=vcov).set_index("term").rename(index=str.strip, columns=COEFFICIENT_COLUMNS)
    # coeftest has no row for an aliased term.
    table = table[table[ESTIMATE].notna() | table.index.isin(theirs[ESTIMATE])]
    exact = table.to_dict() | {"statistics": fit.glance().to_dict()}
    as_printed = read_summary(fit.summary(vcov=vcov))
    differences = list(name_differences(ESTIMATE, table.index, theirs[ESTIMATE]))
    sizes = []
    for quantity, name, ours, text in _printed_pairs(exact, theirs):
        printed = read_printed(text or "")
        if printed and ours is not None and not printed.bound and printed.value and math.isfinite(ours):
            sizes.append(abs(ours - float(printed.value)) / max(abs(ours), abs(float(printed.value))))
        # R rounds some numbers twice, or to fewer digits than it shows. Our own print does the same.
        same_text = text is not None and text == as_printed.get(quantity, {}).get(name)
        if not (same_text or (printed and ours is not None and printed.matches(ours))):
            differences.append(Difference(f"{quantity}.{name}", ours, text))
    compared = sum(map(len, theirs.values()))
    return Agreement(model.name, tuple(theirs), compared, max(sizes, default=0.0), tuple(differences))


def _printed_pairs(
    exact: dict[str, dict[str, float]], theirs: dict[str, dict[str, str]]
) -> Iterator[tuple[str, str, float | None, str | None]]:
    for quantity, printed in theirs.items():
        names = printed if quantity == "statistics" else exact[quantity]
        for name in names:
            if name in printed or quantity == ESTIMATE:
                yield quantity, name, exact[quantity].get(name), printed.get(name)
