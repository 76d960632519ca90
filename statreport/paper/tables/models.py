"""The tables of coefficients and of prediction errors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from statreport.paper.document import Inlines, Number, Row, Table
from statreport.paper.facts.contest import best_by, likelihood_of, numbered
from statreport.paper.facts.models import standardised
from statreport.paper.facts.significance import settled
from statreport.paper.naming import INTERCEPT
from statreport.paper.tables.cells import alike, cell, count, text
from statreport.paper.tables.estimates import Estimates, all_terms, estimates_table, shown_statistics
from statreport.paper.tables.maker import Maker, table
from statreport.paper.terms import shown_terms

if TYPE_CHECKING:
    from statreport.study.outcome import FittedModel, Scores

_MOST_TERMS = 400
_MOST_SPARSE_TERMS = 30
_LARGEST_TERMS = 40


def model_tables(maker: Maker) -> Iterator[Table]:
    if full := [model for model in maker.study.models.values() if not model.components]:
        yield coefficients_table(maker, "tbl-coefficients", "coefficients", full)
    yield from _test_errors(maker) if maker.study.rankings else _training_errors(maker)


def estimates(maker: Maker, model: FittedModel) -> Estimates:
    design, settings = model.fit.design, model.plan.settings
    statistics: dict[str, float] = {"nobs": len(design.rows)}
    if model.penalty:
        statistics["lambda"] = model.penalty.value
    elif model.components:
        statistics["ncomp"] = model.components.ncomp
        if model.test and maker.facts.two_rounds:
            statistics |= {f"test_{name}": value for name, value in model.test.scores.items()}
    else:
        statistics |= shown_statistics(model.statistics, design.intercept)
    if model.reduces_to_poisson:
        del statistics["theta"]
    return Estimates(
        label=maker.naming.model(model.name),
        coefficients=model.coefficients,
        statistics=statistics,
        response=maker.naming.variable(model.response),
        vcov=settings.vcov,
        selects=bool(model.penalty and settings.alpha),
    )


def coefficients_table(
    maker: Maker,
    key: str,
    caption: str,
    models: Sequence[FittedModel],
    notes: Sequence[Inlines] = (),
    labels: Sequence[str] = (),
) -> Table:
    columns = [estimates(maker, model) for model in models]
    if labels:
        columns = [replace(column, label=label) for column, label in zip(columns, labels, strict=True)]
    terms, left_out = listed_terms(maker, key, models, all_terms(columns))
    notes = [*notes, *left_out]
    if linked := [column.label for column, m in zip(columns, models, strict=True) if m.link != "identity"]:
        links = sorted({model.link for model in models} - {"identity"})
        notes.append(maker.note("links", models=linked if len(linked) < len(models) else [], links=links))
    if len({likelihood_of(model) for model in models if "aic" in model.statistics}) > 1:
        notes.append(maker.note("aic"))
    notes += unsound_notes(maker, models)
    responses = {model.response for model in models}
    return estimates_table(
        columns,
        maker.wording,
        key=key,
        captions=maker.captions(
            caption, [model.name for model in models], responses.pop() if len(responses) == 1 else ""
        ),
        cutoffs=maker.config.star_cutoffs,
        digits=maker.digits,
        terms=terms,
        label=maker.naming.term,
        notes=notes,
        compact=any(model.plan.companion_of for model in models),
    )


def unsound_notes(maker: Maker, models: Sequence[FittedModel]) -> Iterator[Inlines]:
    for name, affected in (
        ("separated", [model for model in models if model.separated]),
        ("not_converged", [model for model in models if not settled(model)]),
        ("poisson", [model for model in models if model.reduces_to_poisson]),
    ):
        if affected:
            yield maker.note(name, models=[maker.naming.model(model.name) for model in affected])


def listed_terms(
    maker: Maker, key: str, models: Sequence[FittedModel], terms: Sequence[str]
) -> tuple[list[str], list[Inlines]]:
    """The rows of a table of coefficients, and notes on those that it leaves out."""
    shown = shown_terms(maker.study, terms)
    notes = [maker.note("terms_hidden", n=len(terms) - len(shown))] if len(shown) < len(terms) else []
    if maker.config.paper.keep is not None or maker.wants_whole(key):
        return shown, notes
    if len(shown) > _MOST_SPARSE_TERMS and all(model.penalty for model in models):
        used = {term for model in models for term, value in model.coefficients["estimate"].items() if value}
        if zeros := sum(term not in used for term in shown):
            shown = [term for term in shown if term in used]
            notes.append(maker.note("terms_zero", n=zeros))
    if len(shown) > _MOST_TERMS:
        ranks = pd.concat([_weight(model).rank(ascending=False, method="first") for model in models], axis=1)
        largest = {INTERCEPT, *ranks.min(axis=1).reindex(shown).nsmallest(_LARGEST_TERMS).index}
        notes.append(maker.note("terms_largest", shown=_LARGEST_TERMS, total=len(shown)))
        shown = [term for term in shown if term in largest]
    return shown, notes


def _weight(model: FittedModel) -> pd.Series:
    sizes = (
        model.coefficients["statistic"] if model.plan.group == "regression" else standardised(model)
    ).abs()
    return sizes[sizes > 0]


def _test_errors(maker: Maker) -> Iterator[Table]:
    models = maker.study.models
    for position, (ranking, contest) in enumerate(
        zip(maker.study.rankings, maker.facts.contests, strict=True)
    ):
        scores = {
            name: ranking.scores[name]
            for name, model in models.items()
            if name in ranking.scores and not (maker.facts.two_rounds and model.components)
        }
        if scores:
            note = maker.note(
                "test_errors",
                rows=ranking.rows,
                common=contest.common_rows,
                marked=len(scores) > 1,
                binary=contest.binary,
            )
            yield _errors(maker, numbered("tbl-errors", position), "test", ranking.response, scores, note)


def _training_errors(maker: Maker) -> Iterator[Table]:
    alike_models: dict[tuple[str, bool], dict[str, Scores]] = {}
    for name, model in maker.study.models.items():
        alike_models.setdefault((model.response, model.binary), {})[name] = model.train.scores
    for position, ((response, _), scores) in enumerate(alike_models.items()):
        note = maker.note("training_errors")
        yield _errors(maker, numbered("tbl-errors", position), "train", response, scores, note)


def _errors(
    maker: Maker, key: str, rows: str, response: str, scores: dict[str, Scores], note: Inlines
) -> Table:
    measures = list(next(iter(scores.values())))
    columns = [[text(maker.naming.model(name)) for name in scores]]
    for measure in measures:
        best = best_by(measure, scores) if rows == "test" and len(scores) > 1 else []
        values = [entry[measure] for entry in scores.values()]
        bounded = measure not in ("mae", "mse") and all(not abs(value) >= 1e4 for value in values)
        numbers = (
            [Number(value, maker.digits) for value in values] if bounded else alike(values, maker.digits)
        )
        columns.append(
            [cell(number, strong=name in best) for name, number in zip(scores, numbers, strict=True)]
        )
    heads = [f"{rows}_r2" if measure == "r2" else measure for measure in measures]
    if rows == "train":
        heads.append("nobs")
        columns.append([count(len(maker.study.models[name].train.rows)) for name in scores])
    return table(
        key,
        maker.captions(f"{rows}_errors", variable=response),
        [*maker.columns("model", "left"), *maker.columns(" ".join(heads))],
        (Row(cells) for cells in zip(*columns, strict=True)),
        [note],
    )
