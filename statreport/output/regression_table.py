"""Any fits side by side, as one table for a notebook, a terminal or a file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from importlib import import_module
from numbers import Real
from pathlib import Path
from typing import Any

from statreport.errors import InputError, did_you_mean
from statreport.files import write_files
from statreport.models.base import Model
from statreport.paper.document import Caption, Document, Front, Table
from statreport.paper.tables.estimates import Estimates, all_terms, estimates_of, estimates_table
from statreport.paper.terms import chosen_terms, term_aliases
from statreport.paper.wording import Wording
from statreport.render.terminal import table_text

SUFFIXES = (".docx", ".tex", ".csv", ".html", ".pdf", ".txt")
R_STARS = (0.05, 0.01, 0.001)


@dataclass(frozen=True, repr=False)
class RegressionTable:
    table: Table
    language: str = "en"

    def __repr__(self) -> str:
        return table_text(self.table)

    def _repr_html_(self) -> str:
        from statreport.render.html import table_html

        return table_html(self.table, self.language)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the table in the format that the file's suffix names."""
        file = Path(path).expanduser()
        if file.suffix.lower() not in SUFFIXES:
            raise InputError(f"{file}: a table's file must end in one of {', '.join(SUFFIXES)}")
        return write_files(file.parent, {file.name: self._content(file.suffix.lower()[1:], file.stem)})[0]

    def _content(self, format: str, name: str) -> bytes:
        words = Wording(self.language).phrases("page")
        if format == "txt":
            return f"{self}\n".encode()
        if format == "html":
            head = f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{escape(name)}</title>\n'
            return (head + self._repr_html_()).encode()
        if format == "csv":
            from statreport.render.csv import table_csv

            return table_csv(self.table)
        if format == "tex":
            from statreport.render.latex.tables import table_latex

            return table_latex(replace(self.table, key=f"tbl-{name}"), words["continued"]).encode()
        from statreport.render.studio import Studio

        document = Document((Front(self.language, "", "", (), "", ()),), (self.table,), words=words)
        with Studio() as studio:
            files = import_module(f"statreport.render.{format}").render(document, studio)
        return bytes(files[f"report.{format}"])


def regression_table(
    *fits: Model | Sequence[Model] | Mapping[str, Model],
    names: Sequence[str] | None = None,
    stars: str | bool | Sequence[float] | None = "r",
    vcov: str | Sequence[str | None] | None = None,
    keep: str | Iterable[str] | None = None,
    drop: str | Iterable[str] = (),
    labels: Mapping[str, str] | None = None,
    s: str | float = "lambda.1se",
    digits: int = 4,
    caption: str = "",
    notes: str | Iterable[str] = (),
    language: str = "en",
) -> RegressionTable:
    """The coefficients of fits, given one by one, in a list, or in a dict by name.

    `vcov` is one kind of standard error for every lm and glm, or a list with one for each fit.
    `keep` and `drop` name coefficients or whole terms, and `s` is the penalty of each cv_glmnet.
    """
    models, names = _named(fits, names)
    if not isinstance(digits, int) or not 1 <= digits <= 10:
        raise InputError(f"digits: expected a whole number from 1 to 10, and found {digits!r}")
    errors = _errors(models, vcov)
    columns = [_column(*each, s) for each in zip(models, names, errors, strict=True)]
    aliases, labels = term_aliases(model.design for model in models), labels or {}
    keep, drop = None if keep is None else _listed(keep), _listed(drop)
    terms = all_terms(columns)
    known = set(terms).union(*aliases.values())
    for argument, asked, valid in (
        ("keep", keep or (), known),
        ("drop", drop, known),
        ("labels", labels, terms),
    ):
        for name in asked:
            if name not in valid:
                raise InputError(
                    f'{argument}: no fit has a coefficient "{name}"{did_you_mean(str(name), valid)}'
                )
    wording = Wording(language, digits=digits)
    scaled = [
        name
        for name, model in zip(names, models, strict=True)
        if getattr(model, "x_scales", None) is not None
    ]
    own_notes = [wording.inlines("page.scaled", models=scaled)] * bool(scaled)
    table = estimates_table(
        columns,
        wording,
        captions=(Caption((caption,), language=language),) * bool(caption),
        cutoffs=_cutoffs(stars),
        digits=digits,
        terms=chosen_terms(terms, aliases, keep, drop),
        label=lambda term: str(labels.get(term, term)),
        notes=[*own_notes, *((note,) for note in _listed(notes))],
    )
    return RegressionTable(table, language)


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _named(fits: Sequence[Any], names: Sequence[str] | None) -> tuple[list[Model], list[str]]:
    if len(fits) == 1 and isinstance(fits[0], Mapping):
        fits, names = list(fits[0].values()), list(fits[0]) if names is None else names
    elif len(fits) == 1 and isinstance(fits[0], list | tuple):
        fits = fits[0]
    if not fits:
        raise InputError("there is no fit to show. Write regression_table(fit1, fit2)")
    for position, fit in enumerate(fits, 1):
        if not isinstance(fit, Model) or hasattr(fit, "rotation"):
            raise InputError(
                f"fit {position} is a {type(fit).__name__}. "
                "A regression table takes the results of lm, glm, glm_nb, glmnet, cv_glmnet, plsr and pcr"
            )
    names = [f"({n + 1})" for n in range(len(fits))] if names is None else _listed(names)
    if len(names) != len(fits):
        raise InputError(f"names: found {len(names)} for {len(fits)} fits. Give one for each")
    return list(fits), [str(name) for name in names]


def _errors(models: list[Model], vcov: str | Sequence[str | None] | None) -> list[str | None]:
    if vcov is None or isinstance(vcov, str):
        asked = [vcov if hasattr(model, "vcov") else None for model in models]
    else:
        asked = list(vcov)
    if len(asked) != len(models) or not all(kind is None or isinstance(kind, str) for kind in asked):
        raise InputError('vcov: expected one such as "HC3" or "~firm", or a list with one for each fit')
    asked = [None if kind == "classical" else kind for kind in asked]
    for position, (model, kind) in enumerate(zip(models, asked, strict=True), 1):
        if kind and not hasattr(model, "vcov"):
            raise InputError(f"vcov: fit {position} has no standard errors. Put None in its place")
    return asked


def _column(model: Any, name: str, vcov: str | None, s: str | float) -> Estimates:
    column = estimates_of(model, name, vcov)
    if not hasattr(model, "lambdas"):
        return column
    if isinstance(s, str) and not hasattr(model, "lambda_min"):
        raise InputError(
            f"{name}: a glmnet fit has many penalties. Choose one, as in s=0.1, or use cv_glmnet"
        )
    coefficients = model.tidy(s=s).set_index("term")
    penalty = getattr(model, s.replace(".", "_")) if isinstance(s, str) else s
    return replace(column, coefficients=coefficients, statistics={**column.statistics, "lambda": penalty})


def _cutoffs(stars: Any) -> tuple[float, ...]:
    if stars is None or stars is False:
        return ()
    if stars is True or (isinstance(stars, str) and stars == "r"):
        return R_STARS
    listed = isinstance(stars, list | tuple) and len(stars) <= 3
    if not listed or not all(isinstance(cutoff, Real) and 0 < float(cutoff) < 1 for cutoff in stars):
        raise InputError(
            f'stars: expected "r", False or cut-offs such as [0.1, 0.05, 0.01], and found {stars!r}'
        )
    return tuple(sorted(stars, reverse=True))
