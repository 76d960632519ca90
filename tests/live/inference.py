"""Draws of what a referee asks of lm, glm and glm.nb: one topic a draw."""

import contextlib
import io
import re
import warnings

import numpy as np
from live import regressions
from live.differential import HERE, Draw
from live.random_formulas import random_variables
from live.random_tables import pick, random_predictors

import statreport as sr

R_FILE = HERE / "inference.R"
SHAPES = ["{0} + {1}", "{0} + {1} + {2} + {3}", "{0}*{1} + {2}", "({0} + {1} + {2})^2", "{0} + {1} + {2} - 1"]
FAMILIES = [
    *("binomial", "binomial", "poisson", "poisson", "gaussian", "quasipoisson", "quasibinomial", "Gamma"),
    *('binomial("probit")', 'binomial("cloglog")', 'Gamma("log")', 'inverse.gaussian("log")'),
]
SAME_ROWS = ("step", "nested")
# R stops where a step changes the rows, where new rows cut a variable at other points, and at a bare comparison
# in a scope. Between a factor and its codes, which fit alike, it chooses by rounding error.
TRIPS_R = re.compile(r"cut\(|sqrt\(|c\(3, 1|1:3|^\(|^as\.numeric")
# A bound is in standard errors, and what is near 0 among numbers near 1 is compared absolutely.
TOLERANCES = {
    **dict.fromkeys(("bounds", "std_residual", "std_pearson", "quantiles", "path_aic"), (1e-6, 1.0)),
    **dict.fromkeys(("leverage", "cooks_distance", "table", "path_deviance"), (1e-6, 1e-4)),
    **dict.fromkeys(("deviance", "pearson", "working", "response"), (1e-6, 1e-3)),
    "p_value": 1e-4,
}


def draw(rng):
    topic = pick(rng, [*TOPICS, "step", "robust"])
    predictors = random_predictors(rng, rows=int(rng.integers(40, 200)), gaps=topic not in SAME_ROWS)
    table, signal = predictors.table.copy(), predictors.signal(rng)
    rows, method = len(table), pick(rng, ["lm"] * 4 + ["glm"] * 5 + ["glm.nb"])
    method = {"counts": "glm.nb", "spread": "lm"}.get(topic, method)
    settings, left = {"topic": topic, "method": method}, "y"
    family = pick(rng, FAMILIES) if method == "glm" else ""
    if method == "glm.nb":
        table["y"] = rng.poisson(rng.gamma(2, np.exp(1.5 + signal / 2) / 2))
    elif method == "lm" or family == "gaussian":
        left = regressions.linear_response(rng, table, signal)
    elif "binomial" in family:
        left = regressions.binomial_response(rng, table, signal / 2).replace("I(y/n)", "cbind(y, n - y)")
        table["n"] = table.get("n", 1) + 1
    elif "poisson" in family:
        table["y"] = rng.poisson(np.exp(1.5 + signal / 2))
    else:
        table["y"] = np.round(rng.gamma(12, np.exp(1 + signal / 4) / 12), 3)
    table["firm"], table["year"] = rng.integers(0, pick(rng, [6, 15, 60]), rows), rng.integers(0, 9, rows)
    # With a zero weight sandwich miscounts, hatvalues drops rows, and a gaussian glm has no AIC to step by.
    no_zeros = topic in ("robust", "influence") or (topic, family) == ("step", "gaussian")
    table["w"] = rng.integers(int(no_zeros or rng.random() < 0.7), 5, rows)
    variables = random_variables(rng, predictors, calls=0.2)
    while topic in (*SAME_ROWS, "predictions") and any(map(TRIPS_R.search, variables)):
        variables = random_variables(rng, predictors, calls=0.2)
    right = pick(rng, SHAPES).format(*variables)
    shift = " + offset(year/30)" if rng.random() < 0.15 else ""
    if topic == "step" and right.endswith("- 1"):
        shift = ""  # R forgets the offset when it weighs dropping the last column.
    settings |= {"formula": f"{left} ~ {right}{shift}"} | ({"family": family} if family else {})
    if rng.random() < 0.3:
        settings["weights"] = "w"
    settings |= {
        "smaller": f"{left} ~ {variables[0]}{shift}",
        "level": pick(rng, [0.95, 0.95, 0.9, 0.99]),
        "vcov": pick(rng, ["HC0", "HC1", "HC2", "HC3", "~firm", "~firm + year"]),
        "test": pick(rng, [None, None, "Chisq", "F"]),
        "k": pick(rng, [2, 2, float(np.log(rows))]),
        "direction": pick(rng, [None, None, "both", "forward", "backward"]),
        "upper": pick(rng, [None, None, "~ .^2", f"~ {right} + {variables[3]} + year"]),
        "lower": pick(rng, ["~ 1", "~ 1", f"~ {variables[0]}"]),
    }
    return Draw(table, settings)


def fit_of(table, settings, formula=None):
    options = {name: settings[name] for name in ("family", "weights") if name in settings}
    return getattr(sr, settings["method"].replace(".", "_"))(formula or settings["formula"], table, **options)


def after_call(text):
    return str(text).partition("Call:")[2].partition("\n\n")[2]


def robust(fit, table, settings):
    tidy = fit.tidy(settings["vcov"], conf_int=True, conf_level=settings["level"]).dropna(subset="estimate")
    bounds = tidy[["conf_low", "conf_high"]].div(tidy["std_error"], axis=0)
    return {name: tidy[name] for name in ("std_error", "statistic", "p_value")} | {"bounds": bounds}


def intervals(fit, table, settings):
    return {"bounds": fit.confint(settings["level"]).div(fit.tidy()["std_error"].to_numpy(), axis=0)}


def sequential(fit, table, settings):
    result = fit.anova("Chisq" if settings["method"] == "glm.nb" else settings["test"])
    return {"text": result, "table": result.table}


def nested(fit, table, settings):
    smaller = fit_of(table, settings, settings["smaller"])
    fits = (smaller, fit) if settings["level"] == 0.95 else (fit, smaller, fit)
    return {"text": sr.anova(*fits, test=settings["test"])}


def collinearity(fit, table, settings):
    vif = fit.vif()
    return {"terms": list(vif.index), "gvif": vif["gvif"], "kappa": fit.condition_number()}


def influence(fit, table, settings):
    panels = fit.diagnostics()
    return {
        "leverage": fit.hatvalues(),
        "std_residual": fit.rstandard(),
        "std_pearson": panels["std_residual"],
        "cooks_distance": fit.cooks_distance(),
        "linear": panels["fitted"],
        **{kind: fit.residuals(kind) for kind in ("deviance", "pearson", "working", "response")},
    }


def spread(fit, table, settings):
    return {"koenker": fit.breusch_pagan(), "original": fit.breusch_pagan(studentize=False)}


def predictions(fit, table, settings):
    rows = table.iloc[:8]
    parts = {"printed": after_call(repr(fit)), "bic": fit.bic(), "dispersion": fit.pearson_dispersion()}
    if settings["method"] != "lm":
        return parts | {kind: fit.predict(rows, kind, se_fit=True) for kind in ("link", "response")}
    kinds = ("confidence", "prediction")
    return parts | {kind: fit.predict(rows, interval=kind, level=settings["level"]) for kind in kinds}


def counts(fit, table, settings):
    numbers = fit.glance()[["theta", "theta_se", "aic", "deviance", "null_deviance"]]
    return {"estimate": fit.coef(), "numbers": numbers, "text": after_call(fit.summary())}


def step(fit, table, settings):
    scope = settings["upper"] and {"lower": settings["lower"], "upper": settings["upper"]}
    if settings["direction"] == "forward":
        fit = fit_of(table, settings, settings["smaller"])
    with contextlib.redirect_stdout(io.StringIO()) as trace:
        chosen = sr.step(fit, scope, direction=settings["direction"], k=settings["k"], trace=True)
    return {
        "names": list(chosen.coef().index),
        "estimate": chosen.coef(),
        "path": list(chosen.path["step"]),
        "path_aic": chosen.path["aic"],
        "path_deviance": chosen.path["residual_deviance"],
        "trace": [line for line in trace.getvalue().splitlines() if line.startswith(("+", "-", "<", "St"))],
    }


def by_term(fit, table, settings):
    terms = fit.predict(table.iloc[:8], "terms")
    return {"terms": terms, "constant": terms.attrs["constant"], "partial": fit.residuals("partial").dropna()}


def complaints(fit, table, settings):
    return {"said": sorted(fit.warnings)}


def far_tail(fit, table, settings):
    """So near 1 that what is left shows the last bit, which steers a fit that diverges."""
    return {"tail": 1e14 * (1 - fit.predict({"x": 1e12 * np.arange(1, 31)}, "response"))}


RECORDED_ONLY = {"far_tail": far_tail, "by_term": by_term, "complaints": complaints}
TOPICS = {
    topic.__name__: topic
    for topic in (
        robust,
        intervals,
        sequential,
        nested,
        collinearity,
        influence,
        spread,
        predictions,
        counts,
        step,
    )
}


def ours(table, settings):
    with warnings.catch_warnings(action="ignore", category=sr.RWarning):
        topic = (TOPICS | RECORDED_ONLY)[settings["topic"]]
        return topic(fit_of(table, settings), table, settings) | {"warnings": []}
