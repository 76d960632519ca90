"""Draws of lm and glm: any formula, family and link, with subsets, weights and offsets."""

import warnings

import numpy as np
from live.designs import rows_to_predict
from live.differential import HERE, Draw
from live.random_formulas import fill, random_options, random_right_side
from live.random_tables import pick, random_predictors

import statreport as sr
from statreport.errors import InputError

R_FILE = HERE / "regression.R"
LINKS = {
    "gaussian": ["identity", "log", "inverse"],
    "binomial": ["logit", "logit", "logit", "probit", "cloglog", "cauchit", "log"],
    "quasibinomial": ["logit", "probit"],
    "poisson": ["log", "log", "log", "sqrt", "identity"],
    "quasipoisson": ["log", "sqrt"],
    "Gamma": ["inverse", "log", "log", "identity"],
    "inverse.gaussian": ["1/mu^2", "inverse", "log", "identity"],
    "quasi": ["log", "identity", "sqrt"],
}


def linear_response(rng, table, signal):
    table["y"] = np.round(10 + 2 * signal + rng.normal(size=len(table)), 3)
    if rng.random() < 0.08:
        table["y"] *= 10.0 ** pick(rng, [-8, -4, 5, 11])
    return pick(rng, ["y"] * 6 + ["log(y)", "sqrt(y)", "I(y/2)", "scale(y)"])


def binomial_response(rng, table, signal):
    chance = 1 / (1 + np.exp(0.5 - signal))
    if rng.random() < 0.35:
        table["n"] = rng.integers(0 if rng.random() < 0.2 else 1, 12, len(table))
        table["y"] = rng.binomial(table["n"], chance)
        return pick(rng, ["cbind(y, n - y)", "cbind(y, n - y)", "I(y/n)"])
    success = rng.random(len(table)) < chance
    table["y"] = pick(rng, [success, success.astype(int), np.where(success, "Yes", "no")])
    return "y"


def draw(rng):
    predictors = random_predictors(rng)
    table, signal, settings = predictors.table.copy(), predictors.signal(rng), {}
    family = None if rng.random() < 0.45 else pick(rng, [*LINKS, "binomial", "binomial", "poisson"])
    left = "y"
    if family is None:
        left = linear_response(rng, table, signal)
    elif "binomial" in family:
        left = binomial_response(rng, table, signal)
    elif "poisson" in family:
        table["y"] = rng.poisson(np.exp(pick(rng, [0.5, 2]) + signal / 2))
    else:
        table["y"] = np.round(rng.gamma(12, np.exp(1 + signal / 4) / 12), 3)
    if family:
        variance = (
            f', variance="{pick(rng, ["constant", "mu", "mu^2", "mu^3"])}"' if family == "quasi" else ""
        )
        settings["family"] = f'{family}(link="{pick(rng, LINKS[family])}"{variance})'
    if rng.random() < 0.1 and table["y"].dtype.kind == "f":
        table["y"] = table["y"].mask(rng.random(len(table)) < 0.1)
    right = random_right_side(rng, predictors)
    if rng.random() < 0.08:
        right += fill(rng, pick(rng, [" + offset(log({p}))", " + offset({k}/20)"]), predictors)
    settings |= {"formula": f"{left} ~ {right}", **random_options(rng, predictors, table)}
    if left == "I(y/n)":
        settings["weights"] = "n"
    return Draw(table, settings | {"new_rows": rows_to_predict(rng, right, len(table))})


def ours(table, settings):
    options = {name: settings[name] for name in ("family", "subset", "weights", "offset") if name in settings}
    fit = (sr.glm if "family" in settings else sr.lm)(settings["formula"], table, **options)
    summary = str(fit.summary()).partition("Call:")[2].partition("\n\n")[2]
    with warnings.catch_warnings(action="ignore"):
        tidy, glance = fit.tidy(), fit.glance()
        try:
            predicted = fit.predict(table.iloc[settings["new_rows"]], type="response")
        except InputError:
            predicted = "refused"
    statistics = ["null_deviance"] if "family" in settings else ["r_squared", "adj_r_squared"]
    return {
        "names": list(fit.coef().index),
        **{name: tidy[name] for name in ("estimate", "std_error", "statistic", "p_value")},
        **{name: glance[name] for name in ("nobs", "df_residual", "deviance", "aic", *statistics)},
        "predicted": predicted,
        "summary": summary,
    }
