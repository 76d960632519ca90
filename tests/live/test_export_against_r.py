"""Exported studies, run in R, agree with ours."""

import os

import numpy as np
import pandas as pd
import pytest
from live.random_formulas import quoted, random_right_side
from live.random_tables import pick, random_predictors
from rscript import rscript
from studies import models, small_table, write_study

import statreport as sr
from statreport.parity.export import write_export
from statreport.study.load import load_project
from statreport.study.run import run_study

pytestmark = pytest.mark.live_r

EXTRAS = dict.fromkeys(("confint", "ratios", "anova", "vif", "diagnostics", "negative_binomial"), True)


def test_the_example_agrees_with_live_r(root):
    checked = sr.check(root / "examples/abalone", live=True)
    assert checked, checked


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_awkward_names_and_levels_reach_r_as_text(tmp_path, monkeypatch, locale):
    monkeypatch.setenv("LC_ALL", locale)
    table = small_table(120)
    levels = [
        'say "hi"',
        "it's",
        "a\\b",
        "`tick`",
        "北京",
        '"); stop("ran',
        "=SUM(A1)",
        "two\nlines",
        "{{ 7*7 }}",
    ]
    names = {"y": "收入", "x": 'a "b" \\c', "z": "x`); stop('ran", "g": "=城市", "firm": "it's"}
    table["g"] = pd.Categorical(np.resize(levels, 120), levels)
    study = write_study(
        tmp_path,
        table.drop(columns=["count", "sick"]).rename(columns=names),
        formula="收入 ~ . + factor(ifelse(`it's` > 4, 'a', 'B'))",
        data={"path": "data.parquet", "train": 0.8},
        models=models("lasso", "pls", "pcr")
        | {'l"m`\\ 一': {"method": "lm", "vcov": "~`it's`", "weights": "it's"}},
        extras={"by": "=城市", "anova": True, "diagnostics": True},
    )
    checked = sr.check(study, live=True)
    assert checked, checked
    sr.export_r(study, tmp_path / "r")
    assert not any(cell.startswith("=") for cell in pd.read_csv(tmp_path / "r/data.csv").iloc[:, 3])


def test_a_missing_package_is_named(tmp_path):
    sr.export_r(
        write_study(tmp_path, small_table(), formula="y ~ x + z", models=models("lasso")), tmp_path / "r"
    )
    script = tmp_path / "r/analysis.R"
    script.write_text(script.read_text().replace('c("glmnet",', 'c("absentpackage",'))
    with pytest.raises(AssertionError, match=r'install.packages\("absentpackage"\)'):
        rscript(script, cwd=script.parent)


def draw_study(rng, folder):
    predictors = random_predictors(rng, rows=int(rng.integers(150, 260)))
    table, signal = predictors.table.copy(), predictors.signal(rng)
    family = pick(rng, ["gaussian", "gaussian", "binomial", "poisson"])
    chosen = {"glm": {"method": "glm", "family": family}}
    left = "y"
    if family == "gaussian":
        table["y"] = np.round(20 + 2 * signal + rng.normal(size=len(table)), 3)
        left = pick(rng, ["y", "y", "log(y)", "scale(y)"])
        chosen |= models("lm", pls={"method": "pls", "ncomp": pick(rng, ["cv", 2, 30]), "nfolds": 5})
        chosen["pcr"] = {"method": "pcr", "ncomp": 1, "validation": pick(rng, ["CV", "CV", "LOO"])}
    elif family == "poisson":
        table["y"] = rng.negative_binomial(3, 3 / (3 + np.exp(2 + signal / 4)))
        chosen |= {"nb": {"method": "glm.nb"}, "quasi": {"method": "glm", "family": "quasipoisson"}}
    else:
        success = rng.random(len(table)) < 1 / (1 + np.exp(-signal / 2))
        table["y"] = pick(rng, [success, success.astype(int), np.where(success, "Yes", "no")])
        chosen["probit"] = {"method": "glm", "family": 'binomial(link = "probit")'}
        if rng.random() < 0.25:
            table["y"], left = rng.binomial(9, 1 / (1 + np.exp(-signal / 2))), "cbind(y, 9 - y)"
    table["cluster"], table["w"] = rng.integers(1, 15, len(table)), rng.integers(1, 4, len(table))
    options = [{}, {"lambda": "1se"}, {"nfolds": 4}, {"measure": "mae"}, {"thresh": 1e-9}, {"weights": "w"}]
    chosen["net"] = {"method": pick(rng, ["ridge", "lasso", "elastic-net"]), "family": family} | pick(
        rng, options
    )
    for name in sorted(chosen.keys() & {"lm", "glm", "nb"}):
        options = [{}, {"vcov": "HC1"}, {"vcov": "~cluster"}, {"weights": "w"}, {"step": "BIC"}]
        chosen[name] |= pick(rng, options)
    train = pick(rng, [0.7, 0.8, "1:120", "-(1:30)", f"{quoted(predictors.positive[0])} < 5", None])
    extras = EXTRAS | {"by": predictors.factors[0], "robust": "HC3", "step": "AIC"}
    return write_study(
        folder,
        table,
        formula=f"{left} ~ {random_right_side(rng, predictors, calls=0.25)}",
        seed=int(rng.integers(1000)),
        data={"path": "data.parquet"} | ({"train": train} if train else {}),
        models=chosen,
        pca={"rows": pick(rng, ["train", "all"])},
        extras={key: value for key, value in extras.items() if rng.random() < 0.5},
    )


def is_determined(study):
    """Where an estimate is infinite, aliased or rests on one row, R's digits change with the order of the rows."""
    fits = [model for model in (study.models | study.companions).values() if model.plan.group == "regression"]
    return all(
        m.converged and not (m.separated or m.aliased) and 0 < m.fit.hatvalues().max() < 0.999 for m in fits
    )


def test_random_studies_agree_with_r(tmp_path):
    seed = int(os.environ.get("STATREPORT_SEED", 0))
    count = int(os.environ.get("STATREPORT_DRAWS", 300)) // 6
    folders = []
    for i in range(count):
        folder = draw_study(np.random.default_rng([seed, i]), tmp_path / str(i))
        try:
            study = run_study(load_project(folder))
        except sr.InputError:
            continue
        if is_determined(study):
            folders.append(write_export(study, folder / "r")[0].parent)
    print(f"{len(folders)} of {count} studies could be fitted and are well determined")
    assert len(folders) >= count // 3
    run_each = """for (folder in commandArgs(TRUE)) tryCatch(
        suppressWarnings(source(file.path(folder, "analysis.R"), chdir = TRUE, local = new.env())),
        error = function(e) cat(folder, conditionMessage(e), "\\n"))"""
    failures = rscript("-e", run_each, *folders).splitlines()
    for folder in folders:
        if (folder / "fixture.json").exists() and not (
            checked := sr.check(folder.parent, folder / "fixture.json")
        ):
            lines = [line for line in str(checked).splitlines() if ": ours" in line]
            failures.append(f"{folder.parent}: {len(lines)} differences\n  " + "\n  ".join(lines[:4]))
    assert not failures, "\n".join(failures)


BINOMIAL = {method: {"method": method, "family": "binomial"} for method in ("glm", "lasso")}
WEIGHTED = {
    "lm": {"method": "lm", "weights": "firm - 1", "vcov": "~firm"},
    "nb": {"method": "glm.nb", "weights": "firm - 1", "formula": "count ~ poly(x, 2) + g"},
}
ODD_STUDIES = {
    "one test row": {"data": {"train": "1:79"}},
    "infinite test rows": {"formula": "I(y / (z != 9)) ~ log(abs(x)) + g"},
    "a gap in an aliased column": {"formula": "y ~ x + I(ifelse(z == 9, NA, 2 * x))", "models": models("lm")},
    "counts of successes": {"formula": "cbind(count, firm) ~ x + z + g", "models": BINOMIAL},
    "a stray class": {"formula": "I((y > 10) + 9 * (z == 9)) ~ x + g", "models": BINOMIAL},
    "a profile that stops confint": {
        "formula": "I(count * (firm != 1)) ~ x + I(firm == 1)",
        "data": {},
        "models": {"glm": {"method": "glm", "family": "poisson"}},
        "extras": {"confint": True},
    },
    "robust errors with zero weights": {"models": WEIGHTED, "extras": {"robust": "HC3"}},
    "a model named as a companion": {
        "models": models("lm", lm_step={"method": "lm", "formula": "y ~ z"}, pca={"method": "pcr"}),
        "extras": {"step": "AIC"},
    },
}


@pytest.mark.parametrize("name", ODD_STUDIES)
def test_odd_but_honest_studies_agree(tmp_path, name):
    table = small_table()
    table.loc[70, "x"], table.loc[71, "z"] = 0, 9
    config = {"formula": "y ~ x + z + g", "data": {"train": "1:60"}, "models": models("lm", "pls")}
    checked = sr.check(write_study(tmp_path, table, **config | ODD_STUDIES[name]), live=True)
    assert checked, checked
    names = [part.name for part in checked.comparison.agreements]
    assert len(set(names)) == len(names)


def test_a_balanced_factorial_agrees_though_its_components_tie(tmp_path):
    table = small_table(72).assign(g=np.repeat(list("abcd"), 18), arm=np.resize(list("pqr"), 72))
    # The second and third components tie. A model with just one of them would not be determined.
    chosen = models("pls", pcr={"method": "pcr", "ncomp": 3})
    study = write_study(tmp_path, table, formula="y ~ g + arm", models=chosen)
    checked = sr.check(study, live=True)
    assert checked, checked
