"""The tables that `[extras]` asks for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from statreport.paper.digits import sensible, significant
from statreport.paper.document import Cell, Column, Inlines, Row, Table
from statreport.paper.facts.checks import refits
from statreport.paper.facts.contest import Contest, numbered
from statreport.paper.facts.inference import COUNT_FAMILIES, nested_order, with_intervals
from statreport.paper.facts.models import cluster_of
from statreport.paper.naming import INTERCEPT
from statreport.paper.tables.cells import (
    BLANK,
    alike,
    cell,
    cells,
    count,
    fixed,
    p_cell,
    statistic,
    test_statistic,
    text,
)
from statreport.paper.tables.estimates import ABSENT, ALIASED, stars_note
from statreport.paper.tables.maker import Maker, table
from statreport.paper.tables.models import coefficients_table, listed_terms, unsound_notes

if TYPE_CHECKING:
    import pandas as pd

    from statreport.study.outcome import FittedModel

_BOUNDS = ["estimate", "conf_low", "conf_high"]


def check_tables(maker: Maker) -> Iterator[Table]:
    study = maker.study
    models = list(study.models.values())
    if bounded := with_intervals(study):
        frames = [model.coefficients for model in bounded]
        yield _bounds(maker, "intervals", bounded, frames)
    if with_ratios := [model for model in models if model.ratios is not None]:
        frames = [
            model.ratios.drop(index=INTERCEPT, errors="ignore")
            for model in with_ratios
            if model.ratios is not None
        ]
        yield _bounds(maker, "ratios", with_ratios, frames)
    for entry in maker.facts.checks.anova:
        model = study.models[entry.name]
        assert model.anova is not None
        labels = [
            maker.word(name) if name in ("Residuals", "NULL") else text(maker.naming.term(name))
            for name in model.anova.index
        ]
        captions = maker.captions("anova", [model.name], linear=entry.linear)
        note = maker.note("anova", robust=bool(model.plan.settings.vcov))
        yield table(f"tbl-anova-{model.name}", captions, *_anova(maker, "term", labels, model.anova, note))
    for position, (names, frame) in enumerate(study.nested.items()):
        labels = [text(maker.naming.model(name)) for name in nested_order(study, names)]
        captions = maker.captions("nested", variable=study.models[names[0]].response)
        yield table(
            numbered("tbl-nested", position),
            captions,
            *_anova(maker, "model", labels, frame, maker.note("nested")),
        )
    if inflated := [model for model in models if model.collinearity]:
        yield _inflation(maker, inflated)
    if diagnosed := [model for model in models if model.diagnostics]:
        yield _influence(maker, diagnosed)
    yield from _refits(maker)
    for position, contest in enumerate(maker.facts.checks.leads):
        yield _lead(maker, numbered("tbl-lead", position), contest)


def _bounds(maker: Maker, name: str, models: Sequence[FittedModel], frames: Sequence[pd.DataFrame]) -> Table:
    key = f"tbl-{name}"
    terms, notes = listed_terms(
        maker, key, models, list(dict.fromkeys(t for frame in frames for t in frame.index))
    )
    heads, columns = maker.columns("term", "left"), [[text(maker.naming.term(term)) for term in terms]]
    for model, frame in zip(models, frames, strict=True):
        group = maker.naming.model(model.name) if len(maker.study.models) > 1 else ""
        heads += maker.columns(f"{'ratio' if name == 'ratios' else 'estimate'} lower upper", group=group)
        shown = cells(frame.reindex(terms)[_BOUNDS].to_numpy().ravel(), maker.digits)
        first = [
            c if c.content else ALIASED if term in frame.index else ABSENT
            for term, c in zip(terms, shown[::3], strict=True)
        ]
        columns += [first, shown[1::3], shown[2::3]]
    marks = [
        mark
        for mark, shown in (("aliased", ALIASED), ("absent", ABSENT))
        if any(shown in c for c in columns[1:])
    ]
    if any((frame["estimate"].notna() & frame[_BOUNDS].isna().any(axis=1)).any() for frame in frames):
        marks.append("no_limit")
    notes = [_basis(maker, models), *map(maker.note, ["ratios"] * (name == "ratios") + marks), *notes]
    notes += unsound_notes(maker, models)
    odds = [model.link == "logit" for model in models]
    counts = all(model.family in COUNT_FAMILIES for model in models)
    captions = maker.captions(name, odds=any(odds), other=not all(odds), counts=counts)
    return table(key, captions, heads, zip(*columns, strict=True), notes)


def _basis(maker: Maker, models: Sequence[FittedModel]) -> Inlines:
    kinds: dict[str, list[str]] = {}
    for model in models:
        basis = model.plan.settings.vcov or ("t" if model.plan.method == "lm" else "profile")
        kinds.setdefault(basis, []).append(maker.naming.model(model.name))
    entries = [
        {"basis": basis, "cluster": cluster_of(basis), "models": names} for basis, names in kinds.items()
    ]
    return maker.note("intervals", kinds=entries)


def _anova(
    maker: Maker, stub: str, labels: list[Cell], frame: pd.DataFrame, note: Inlines
) -> tuple[list[Column], Iterator[Sequence[Cell]], list[Inlines]]:
    cutoffs = maker.config.star_cutoffs

    def column(name: str) -> list[Cell]:
        if name == "p_value":
            return [p_cell(p, cutoffs) for p in frame[name]]
        if name == "statistic":
            return [cell(test_statistic(value)) for value in frame[name]]
        if name.startswith("df"):
            return [count(value) for value in frame[name]]
        # The totals from which the other columns are differences need more digits than those do.
        return cells(frame[name], 5 if name in ("residual_deviance", "rss", "two_log_lik") else 2)

    names = ["chi_squared" if name == "statistic" and "theta" in frame else name for name in frame]
    heads = [
        *maker.columns(stub, "left"),
        *(Column(maker.wording.inlines(f"tables.anova.{name}")) for name in names),
    ]
    return heads, zip(labels, *map(column, frame), strict=True), [note, *stars_note(maker.wording, cutoffs)]


def _inflation(maker: Maker, models: Sequence[FittedModel]) -> Table:
    frames = {m.name: m.collinearity.vif for m in models if m.collinearity and m.collinearity.vif is not None}
    terms = list(dict.fromkeys(term for frame in frames.values() for term in frame.index))
    generalised = any((frame["df"] > 1).any() for frame in frames.values())
    heads, columns = maker.columns("term", "left"), [[text(maker.naming.term(term)) for term in terms]]
    last = [Cell(maker.head("condition_number"))]
    for model in models:
        if model.name not in frames or not model.collinearity:
            continue
        label, frame = maker.naming.model(model.name), frames[model.name].reindex(terms)
        columns.append([c if c.content else ABSENT for c in cells(frame["gvif"], 2)])
        last.append(cell(significant(model.collinearity.condition_number, 3)))
        if generalised:
            heads += maker.columns("gvif df adjusted_gvif", group=label)
            columns += [[count(df) for df in frame["df"]], cells(frame["gvif_adjusted"], 2)]
            last += [BLANK, BLANK]
        else:
            heads.append(Column((label,)))
    rows = [*map(Row, zip(*columns, strict=True)), Row(tuple(last), rule_above=True)] if terms else []
    return table("tbl-vif", maker.captions("vif"), heads, rows, [maker.note("vif", generalised=generalised)])


def _influence(maker: Maker, models: Sequence[FittedModel]) -> Table:
    frames = [
        model.diagnostics.influential.dropna(subset="cooks_distance") for model in models if model.diagnostics
    ]
    extremes = any(frame["z"].notna().any() for frame in frames)
    rows: list[Row] = []
    for model, frame in zip(models, frames, strict=True):
        for i, row in enumerate(frame.itertuples()):
            shown = [
                text("" if i else maker.naming.model(model.name)),
                text(int(row.row)),
                *(cell(sensible(value, 3)) for value in (row.cooks_distance, row.leverage)),
                fixed(row.std_residual, 2),
            ]
            if extremes and row.z is not None and np.isfinite(row.z):
                shown += [
                    text(maker.naming.variable(row.variable)),
                    cell(statistic(row.value)),
                    fixed(row.z, 1),
                ]
            elif extremes:
                shown += [BLANK] * 3
            rows.append(Row(tuple(shown), rule_above=bool(rows) and not i))
    heads = [
        *maker.columns("model", "left"),
        *maker.columns("row", "center"),
        *maker.columns("cooks_distance leverage std_residual"),
    ]
    if extremes:
        group = maker.wording.text("tables.heads.farthest")
        heads += [*maker.columns("variable", "left", group), *maker.columns("value z", group=group)]
    return table("tbl-influence", maker.captions("influence"), heads, rows, [maker.note("influence")], stub=2)


def _refits(maker: Maker) -> Iterator[Table]:
    if pairs := refits(maker.study, "robust"):
        labels = [maker.naming.model(model.name) for model, _ in pairs]
        yield coefficients_table(maker, "tbl-robust", "robust", [refit for _, refit in pairs], labels=labels)
    if pairs := refits(maker.study, "step"):
        yield coefficients_table(
            maker,
            "tbl-stepwise",
            "stepwise",
            [refit for _, refit in pairs],
            [maker.note("stepwise", criterion=maker.config.extras.step)],
            [maker.naming.model(model.name) for model, _ in pairs],
        )
    if pairs := refits(maker.study, "negative_binomial"):
        models = [model for pair in pairs for model in pair]
        labels = [maker.naming.model(model.name) for model in models]
        if len(pairs) == 1:
            labels[1] = maker.wording.text("words.models.negative_binomial.short")
        yield coefficients_table(maker, "tbl-negative-binomial", "negative_binomial", models, labels=labels)


def _lead(maker: Maker, key: str, contest: Contest) -> Table:
    best, gaps = contest.all.best, contest.all.gaps
    bounds = alike(
        [value for gap in gaps for value in (gap.difference, gap.conf_low, gap.conf_high)], maker.digits
    )
    losses = cells([gap.loss for gap in gaps], maker.digits)
    rows = (
        (
            text(maker.naming.model(gap.behind)),
            losses[i],
            *map(cell, bounds[3 * i : 3 * i + 3]),
            fixed(100 * gap.share, 2),
            maker.word(gap.verdict),
        )
        for i, gap in enumerate(gaps)
    )
    heads = [
        *maker.columns("model", "left"),
        *maker.columns(f"test_{contest.measure} lead"),
        *maker.columns("lower upper", group=maker.wording.text("tables.heads.interval")),
        *maker.columns("lead_percent"),
        *maker.columns("verdict", "left"),
    ]
    measure = maker.wording.text(f"words.measures.{contest.measure}")
    note = maker.note("lead", measure=measure, best=best.loss, negligible=maker.facts.negligible)
    return table(key, maker.captions("lead", [best.name]), heads, rows, [note])
