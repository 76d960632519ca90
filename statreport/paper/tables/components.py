"""The tables of PLS, PCR and principal components."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from statreport.paper.document import Column, Inlines, Table
from statreport.paper.tables.cells import cells, count, fixed, text
from statreport.paper.tables.maker import Maker, table
from statreport.paper.tables.models import coefficients_table

if TYPE_CHECKING:
    from statreport.study.outcome import Components, FittedModel, Principal

_MOST_COMPONENTS = 15
_MOST_COLUMNS = 6
_MOST_LOADINGS = 100
_LARGEST_LOADINGS = 30


def component_tables(maker: Maker) -> Iterator[Table]:
    study = maker.study
    models = [model for model in study.models.values() if model.components]
    if not models:
        return
    scaled = [maker.naming.model(model.name) for model in models if model.plan.settings.scale]
    note = maker.note("component_scale", scaled=scaled, all=len(scaled) == len(models))
    yield coefficients_table(maker, "tbl-component-coefficients", "component_coefficients", models, [note])
    for model in models:
        if model.components and model.plan.method == "pls":
            yield _variance(maker, model, model.components)
            yield _loadings(maker, model, model.components)
    if study.principal:
        yield _eigenvalues(maker, study.principal)
        # The first rows of a random draw are of no interest to anyone.
        if (
            maker.facts.data.split != "share"
            or study.principal.rows == "all"
            or maker.wants_whole("tbl-scores")
        ):
            yield _scores(maker, study.principal)


def _some(maker: Maker, key: str, available: int, used: int) -> tuple[int, list[Inlines]]:
    shown = available if maker.wants_whole(key) else min(available, max(_MOST_COMPONENTS, used))
    return shown, [maker.note("some_components", shown=shown, total=available)] if shown < available else []


def _variance(maker: Maker, model: FittedModel, components: Components) -> Table:
    key = f"tbl-variance-{model.name}"
    shown, notes = _some(maker, key, len(components.by_ncomp), components.ncomp)
    rows = components.by_ncomp.iloc[:shown]
    explained = maker.wording.text("tables.heads.explained")
    heads = [
        *maker.columns("ncomp", "center"),
        *maker.columns("predictors", group=explained),
        Column((maker.naming.variable(model.response),), group=(explained,)),
        *maker.columns("cv_rmsep"),
    ]
    columns = [
        [count(number) for number in rows.index],
        *([fixed(100 * share, 2) for share in rows[name]] for name in ("x_explained", "y_explained")),
        cells(rows["cv_rmsep"], maker.digits),
    ]
    if tested := "test_mse" in rows and rows["test_mse"].notna().any():
        heads += maker.columns("test_mse")
        columns.append(cells(rows["test_mse"], maker.digits))
    note = maker.note("variance", ncomp=components.ncomp, tested=bool(tested))
    return table(
        key, maker.captions("variance", [model.name]), heads, zip(*columns, strict=True), [note, *notes]
    )


def _loadings(maker: Maker, model: FittedModel, components: Components) -> Table:
    key = f"tbl-loadings-{model.name}"
    whole = maker.wants_whole(key)
    shown = components.ncomp if whole else min(components.ncomp, _MOST_COLUMNS)
    loadings = model.fit.loadings.iloc[:, :shown]
    notes = (
        [maker.note("some_components", shown=shown, total=components.ncomp)]
        if shown < components.ncomp
        else []
    )
    if len(loadings) > _MOST_LOADINGS and not whole:
        notes.append(maker.note("some_loadings", shown=_LARGEST_LOADINGS, total=len(loadings)))
        loadings = loadings[loadings.index.isin(loadings.abs().max(axis=1).nlargest(_LARGEST_LOADINGS).index)]
    heads = [
        *maker.columns("term", "left"),
        *(Column(maker.head("component", n=n)) for n in range(1, shown + 1)),
    ]
    rows = (
        (text(maker.naming.term(term)), *(fixed(value, 3) for value in values))
        for term, values in zip(loadings.index, loadings.to_numpy(), strict=True)
    )
    return table(key, maker.captions("loadings", [model.name]), heads, rows, notes)


def _eigenvalues(maker: Maker, principal: Principal) -> Table:
    facts, components = maker.facts.principal, maker.study.models[principal.model].components
    assert facts is not None and components is not None
    shown, notes = _some(maker, "tbl-eigenvalues", len(principal.variance), components.ncomp)
    rows = principal.variance.iloc[:shown]
    columns = [
        [count(number) for number in rows.index],
        cells(rows["eigenvalue"], maker.digits),
        *([fixed(100 * share, 1) for share in rows[name]] for name in ("share", "cumulative")),
    ]
    note = maker.note("eigenvalues", pca=facts, rows=principal.fit.nobs, ncomp=components.ncomp)
    heads = [*maker.columns("principal", "center"), *maker.columns("eigenvalue share_percent cumulative")]
    return table(
        "tbl-eigenvalues", maker.captions("eigenvalues"), heads, zip(*columns, strict=True), [note, *notes]
    )


def _scores(maker: Maker, principal: Principal) -> Table:
    scores = principal.scores.iloc[:, : None if maker.wants_whole("tbl-scores") else _MOST_COLUMNS]
    numbers = range(1, scores.shape[1] + 1)
    small = abs(scores.to_numpy()).max() < 0.1 or abs(scores.to_numpy()).max() > 1e4
    columns = [
        cells(scores[name], 3) if small else [fixed(value, 3) for value in scores[name]] for name in scores
    ]
    return table(
        "tbl-scores",
        maker.captions(
            "scores", rows=len(scores), training=principal.rows == "train" and maker.facts.data.test > 0
        ),
        [*maker.columns("row", "center"), *(Column(maker.head("pc", n=n)) for n in numbers)],
        zip(map(text, scores.index), *columns, strict=True),
        [maker.note("scores", pca=maker.facts.principal, shown=len(numbers))],
    )
