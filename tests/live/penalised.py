"""Draws of glmnet, cv_glmnet, plsr, pcr and prcomp, with all their options."""

import numpy as np
import pandas as pd
from live.differential import HERE, Draw
from live.random_formulas import quoted
from live.random_tables import pick, random_predictors

import statreport as sr
from statreport.errors import InputError
from statreport.formula.design import build_design

R_FILE = HERE / "penalised.R"
# Shares and loadings are judged beside 1. The rest is relative, down to sizes that only rounding makes.
TOLERANCES = {
    "coef": (1e-6, 1e-6),
    "dev_ratio": (1e-6, 1e-3),
    "loadings": (1e-6, 1e-3),
    "scores": (1e-6, 1e-3),
    "r2": (1e-6, 1e-3),
    "explvar": (1e-6, 1e-6),
    "sdev": (1e-6, 1e-7),
    "cvsd": (1e-6, 1e-9),
}


def correlated_table(rng, widths):
    """Numbers only: tall or wide, nearly collinear, with unlike scales and large means."""
    n, p = pick(rng, [14, 30, 60, 150, 150, 400]), pick(rng, widths)
    n = min(n, 60) if p > 100 else n
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) * pick(rng, [0, 1, 1, 4, 30])
    signal = x[:, :2] @ [1, -0.6]
    x = x * 10.0 ** rng.uniform(-1, 1, p) ** pick(rng, [1, 1, 3])
    if rng.random() < 0.2:
        x[:, -1] += pick(rng, [1e3, 1e6])
    table = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(p)])
    return table, signal / signal.std(), ". - w - e - n"


def mixed_table(rng):
    predictors = random_predictors(rng)
    names = [quoted(name) for name in rng.permutation(predictors.table.columns)[: rng.integers(2, 8)]]
    crossed = [f"{names[0]}:{names[1]}"] if rng.random() < 0.25 else []
    return predictors.table.copy(), predictors.signal(rng), " + ".join(names + crossed)


def any_table(rng, widths):
    table, signal, right = mixed_table(rng) if rng.random() < 0.45 else correlated_table(rng, widths)
    n = len(table)
    extras = {
        "w": rng.uniform(0.2, 3, n).round(2),
        "e": rng.normal(0, 0.3, n).round(2),
        "n": rng.integers(1, 9, n),
    }
    if rng.random() < 0.3:
        extras["w"][rng.integers(n)] = 0
    settings = {"subset": "e < 0.4"} if rng.random() < 0.15 else {}
    return table.assign(**extras), signal * pick(rng, [0, 0.5, 1, 1, 3]), right, settings


def draw_glmnet(rng):
    table, signal, right, settings = any_table(rng, [2, 4, 4, 8, 8, 20, 20, 70, 510])
    family, left = pick(rng, ["gaussian", "binomial", "poisson"]), "y"
    if family == "gaussian":
        table["y"] = (pick(rng, [0, 10, 1e4]) + signal + rng.normal(size=len(table))) * pick(
            rng, [1, 1, 1e-4, 1e5]
        )
    elif family == "poisson":
        table["y"] = rng.poisson(np.exp(pick(rng, [0, 2]) + np.clip(signal / 2, -4, 4)))
    elif rng.random() < 0.2:
        table["y"], left = rng.binomial(table["n"], 1 / (1 + np.exp(-signal))), "cbind(n - y, y)"
    else:
        success = rng.logistic(size=len(table)) < signal
        table["y"] = pick(rng, [success, success * 1, success + 1, np.where(success, "Yes", "no")])
    choices = {
        "lambdas": [np.geomspace(2, 1e-3, 12).tolist(), [0.01, 0.5, 0.1, 0.1, 0]],
        "nlambda": [4, 20, 150],
        "lambda_min_ratio": [0.2, 1e-3, 1e-8],
        "standardize": [False],
        "intercept": [False],
        "thresh": [1e-4, 1e-10],
    }
    options = {name: pick(rng, values) for name, values in choices.items() if rng.random() < 0.15}
    options |= {"family": family, "alpha": pick(rng, [0, 0.0005, 0.3, 0.9, 1, 1, 1, 1, 1.5])}
    # Without an intercept R takes a variance as a difference of squares, which a large mean ruins.
    if "x1" in table and table.filter(like="x").mean().max() > 1e5:
        options.pop("intercept", None)
    if rng.random() < 0.03:
        options["maxit"] = 150
    if rng.random() < 0.25:
        settings["weights"] = "w"
    if rng.random() < 0.25:
        right += " + offset(e)"
    if rng.random() < 0.2:
        settings["penalties"] = pick(rng, [["0.5", "2", "1"], ["1", "0", *["1"] * 60], ["1", "3", "Inf"]])
    settings["method"] = "glmnet" if rng.random() < 0.25 else "cv_glmnet"
    if settings["method"] == "cv_glmnet":
        settings["own_folds"] = bool(rng.random() < 0.15)
        options |= {"seed": int(rng.integers(-9, 9999)), "nfolds": pick(rng, [3, 5, 10, 10, 10, 25])}
        if rng.random() < 0.7:
            more = ["class", "auc", "class", "auc"] if family == "binomial" or rng.random() < 0.1 else []
            options["type_measure"] = pick(rng, ["mse", "deviance", "mae", *more])
    return Draw(table, settings | {"formula": f"{left} ~ {right}", "options": options})


def draw_components(rng):
    table, signal, right, settings = any_table(rng, [2, 4, 4, 8, 8, 20, 70, 200])
    method, options = pick(rng, ["plsr", "plsr", "pcr", "pcr", "prcomp"]), {"scale": bool(rng.random() < 0.5)}
    if method == "prcomp":
        options["center"] = bool(rng.random() < 0.8)
        return Draw(table, settings | {"method": method, "formula": f"~ {right}", "options": options})
    table["y"] = (pick(rng, [0, 10, 1e4]) + signal + rng.normal(size=len(table))) * pick(
        rng, [1, 1, 1e-4, 1e5]
    )
    validations = ["none", "CV", "CV", "CV", *(["LOO"] * 2 if len(table) <= 60 else [])]
    options |= {"validation": pick(rng, validations), "seed": int(rng.integers(9999))}
    if rng.random() < (0.4 if table.shape[1] < 20 else 0.9):
        options["ncomp"] = pick(rng, [1, 2, 2, 3, 5, 12])
    if options["validation"] == "CV" and rng.random() < 0.3:
        options["segments"] = pick(rng, [2, 5, 14])
    settings |= {"method": method, "formula": f"y ~ {right}"}
    return Draw(table, settings | {"options": within_reach_of_r(options, settings, table)})


def within_reach_of_r(options, settings, table):
    """Steers clear of where R has no sound number to compare; tests/models/test_mvr.py has ours there."""
    try:
        x = build_design(
            settings["formula"], table, subset=settings.get("subset"), keep_unused=True
        ).predictors
    except InputError:
        return options
    spread = x.std(axis=0)[np.ptp(x, axis=0) > 0]
    # Unscaled, rounding swallows the small columns.
    if len(spread) and spread.max() > 1e9 * spread.min():
        options["scale"] = True
    # R divides by zero for a component past the rank, and in scaling a training set's constant column.
    if 0 < len(spread) < x.shape[1]:
        options["ncomp"] = min(options.get("ncomp", 3), len(spread))
    if options["scale"] and (x != np.median(x, axis=0)).sum(axis=0).min() < 8:
        options["validation"] = "none"
    return options


def ours(table, settings):
    rows = {name: settings[name] for name in ("subset", "weights") if name in settings}
    design, options = build_design(settings["formula"], table, **rows), dict(settings["options"])
    n, p = design.predictors.shape
    if "penalties" in settings:
        options["penalty_factor"] = np.resize(np.array(settings["penalties"], dtype=float), p)
    if settings.get("own_folds"):
        options["foldid"] = np.arange(n) ** 2 % 7 // 2 + 1
    fit = getattr(sr, settings["method"])(settings["formula"], table, **rows, **options)
    answer = {"prcomp": _prcomp, "plsr": _mvr, "pcr": _mvr}.get(settings["method"], _glmnet)
    return answer(fit, table.iloc[design.rows[:5]])


def _glmnet(result, first_rows):
    fit = getattr(result, "glmnet_fit", result)
    some = np.unique(np.ceil(len(fit.lambdas) * np.array([0.05, 0.3, 1]))).astype(int) - 1
    answer = {name: getattr(fit, name) for name in ("lambdas", "npasses", "df", "dev_ratio", "null_deviance")}
    answer |= {
        "names": fit.coef().index,
        "coef": np.vstack([fit.intercepts, fit.beta])[:, some],
        "predicted": fit.predict(first_rows, "response", s=fit.lambdas[-2:].mean()),
        "printed": repr(result).split("\n", 3)[3],
    }
    if fit is result:
        return answer
    chosen = [result.lambda_min, result.lambda_1se]
    return answer | {
        "cvm": result.cvm,
        "cvsd": result.cvsd,
        "chosen": chosen,
        "coef_text": str(result.coef_text("lambda.min")),
    }


def _mvr(fit, first_rows):
    loadings = fit.loadings.iloc[:, 0]
    return {
        "names": fit.coef().index,
        "coef": fit.coef(),
        "explvar": fit.explvar,
        "msep": fit.msep().T,
        "r2": fit.r2()["train"],
        "predicted": fit.predict(first_rows),
        "loadings": loadings.abs() if fit.method == "pcr" else loadings,
        "printed": str(fit.summary()),
    }


def _prcomp(fit, first_rows):
    return {
        "names": fit.rotation.index,
        "sdev": fit.sdev / fit.sdev[0],
        "first": fit.sdev[0],
        "loadings": fit.coef().abs(),
        "scores": fit.predict(first_rows)["PC1"].abs() / fit.sdev[0],
        "printed": str(fit.summary()) if fit.sdev[-1] > 1e-11 * fit.sdev[0] else None,
    }
