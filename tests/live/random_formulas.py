"""Random right-hand sides, subsets, weights and offsets for a table from random_tables."""

import json
import re

import numpy as np
from live.random_tables import pick

REAL = [
    *("I({x}^2)", "I({x}*{z})", "I({x}/{p})", "I(({x} - 5)**2)", "I(-{x} + 1e3*{k})", "abs({x})", "log({p})"),
    *("log({p}, 2)", "log({p}, b=3)", "log2({p})", "log10({p}+.50)", "log1p({k})", "sqrt({p})", "sqrt({x})"),
    *("exp(-{p}/10)", "sin(2*pi*{k}/7)", "cos({p})", "round({p})", "round({p}, 1)", "floor({p})", "I(1/{k})"),
    *("ceiling({p}/2)", "pmin({x}, {z})", "pmax({p}, 3, na.rm=T)", "I({k}%%3)", "I({k} %/% 2L)", "I({p}%%2)"),
    *(
        "I({x} - mean({x}, na.rm=TRUE))",
        "I({p}/sd({p}, na.rm=T))",
        "I({p} - median({k}, TRUE))",
        "scale({x})",
    ),
    *("I({p}/max({p}, {k}, na.rm=T) - min({k}, na.rm=T))", "scale({p}, scale=FALSE)", "scale({p}, F)"),
    *(
        "scale({k}, center=2, scale=3)",
        "ifelse({x} > {z}, {p}, 0)",
        "ifelse(is.na({p}), 0, {p})",
        "as.numeric({g})",
    ),
    *("as.integer({p})", "as.numeric({b})", "I({b}*{p})", "I(({g} == {level})*{x})", "I(scale({p})^2)"),
]
BASES = [
    *("poly({x}, {d})", "poly({p}, degree={d})", "poly({p}, {d}, raw=TRUE)", "poly({k}, 2)"),
    *("poly({x}, {p}, degree=2)", "poly({p}, {k}, degree=2, raw=T)", "ns({x}, {d})", "ns({p}, df={d})"),
    *("ns({k}, 3)", "splines::ns({p}, knots=c(2, 3.5))", "ns({p}, 3, Boundary.knots=c(1.5, 6))", "bs({p})"),
    *("bs({p}, df=5)", "bs({p}, deg={d}, kn=3)", "splines::bs({k}, 4, degree=1)", "cbind({x}, {p})"),
    *("bs({p}, 4, Boundary.knots=c(1, 7))", "ns({x}, 3, intercept=TRUE)", "cbind(a={k}, {p}^2)"),
]
FACTORS = [
    *("factor({k})", "as.factor({k} %% 3)", "ordered({k})", "factor({g})", "ordered({g})", "factor({k}/4)"),
    *(
        "factor({k}, levels=c(3, 1, 2))",
        "factor({k} > 2, labels=c('few', 'many'))",
        "factor({g}, exclude=NULL)",
    ),
    *("factor({k}, 1:3, c('A', 'B', 'A'))", "factor({g}, ordered=FALSE)", "relevel({g}, ref={level})"),
    *("relevel(factor({k}), '2')", "relevel({g}, 2)", "cut({x}, {d})", "cut({p}, 3, dig.lab=2, right=F)"),
    *("cut({p}, c(0, 2, 4, Inf))", "cut({x}, c(-Inf, 0, 5, Inf))", "cut({k}, c(1, 3, 8), include.lowest=T)"),
    *("cut({p}, 3, labels=c('lo', 'mid', 'hi'), ordered_result=TRUE)", "cut({k}, 3, FALSE)", "C({g}, sum)"),
    *("interaction({g}, {h})", "interaction({g}, {b}, sep='_', lex.order=TRUE)", "C({g}, contr.helmert)"),
    *("interaction({b}, {k} > 2, drop=T)", "C({g}, contr.treatment, base=2)", "C({g}, contr.poly, 1)"),
    *("C(factor({k}), 'contr.sum')", "C({g}, base=2)", "({p} > 3)", "I({x} > {z} & {k} != 2)", "I(!{b})"),
    *("I({g} == {level} | {b})", "I({g} %in% c({level}, 'zz'))", "I({k} %in% 2:4)", "is.na({x})"),
    "ifelse({p} > 3, 'Big', 'small')",
]
SHAPES = [
    *(
        "{0}",
        "{0} + {1}",
        "{0} + {1} + {2}",
        "{0} + {1} + {2} + {3}",
        "{0} + {1}",
        "{0} + {1} + {2}",
        "{0}*{1}",
    ),
    *("{0}*{1} + {2}", "{0}:{1}", "{0} + {0}:{1}", "{1}:{0} + {2} + {0}", "{0}/{1}", "{0}/({1} + {2})"),
    *("({0} + {1})/{2}", "{0} + {1} %in% {0}", "({0} + {1} + {2})^2", "({0} + {1})*{2}", "{0}:{1} + {0}:{2}"),
    *("{0}*{1}*{2} - {0}:{1}:{2}", "{0}*{1} - {0}", "{2}:{1}:{0} + {1}:{0}", "({0} + {1}):({2} + {0})"),
]
SUBSETS = [
    *(
        "{p} > 1.5",
        "{g} != {level}",
        "{k} %in% 1:4",
        "!is.na({x}) & {k} != 2",
        "{b} | {p} < 4",
        "-(1:3)",
        "-1",
    ),
    *("1:{most}", "{most}:2", "c(1:{most}, 2, 2)", "c(TRUE, TRUE, FALSE)", "{x} >= median({x}, na.rm=TRUE)"),
]


def quoted(name):
    if re.fullmatch(r"[^\W\d_][\w.]*", name) and name not in ("in", "if"):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def fill(rng, template, predictors):
    """The template, with columns of the right sorts in its places."""
    x, z = rng.permutation(predictors.real)[:2].tolist()
    g, h = rng.permutation(predictors.factors)[:2].tolist()
    names = {"x": x, "z": z, "g": g, "h": h}
    names |= {"p": predictors.positive[0], "k": predictors.counts[0], "b": predictors.logical[0]}
    return template.format(
        **{place: quoted(name) for place, name in names.items()},
        level=json.dumps(pick(rng, predictors.table[g].dropna().tolist() or ["a"]), ensure_ascii=False),
        d=rng.integers(2, 5),
        most=len(predictors.table) * 4 // 5,
    )


def random_variable(rng, predictors, calls):
    if predictors.dates and rng.random() < 0.3:
        forms = ["{}", "as.numeric({})", "I({} > '2020-12-01')", "I({0} - min({0}, na.rm=TRUE))"]
        return pick(rng, forms).format(quoted(predictors.dates[0]))
    if rng.random() > calls:
        return fill(rng, pick(rng, ["{x}", "{x}", "{p}", "{k}", "{g}", "{g}", "{g}", "{b}"]), predictors)
    return fill(rng, pick(rng, pick(rng, [REAL, REAL, BASES, FACTORS, FACTORS])), predictors)


def random_variables(rng, predictors, calls):
    variables = {}
    while len(variables) < 4:
        variables[random_variable(rng, predictors, calls)] = None
    return list(variables)


def random_right_side(rng, predictors, calls=0.4):
    """`calls` is the share of variables that are calls, not bare columns."""
    variables = random_variables(rng, predictors, calls)
    if rng.random() < 0.08:
        right = fill(rng, pick(rng, [".", ". - {x}", "{k} + . - {p}", ". + {g}:{x}", "{b}*."]), predictors)
    else:
        right = pick(rng, SHAPES).format(*variables) if rng.random() < 0.98 else "1"
    return (
        pick(rng, ["{} - 1", "0 + {}", "-1 + {}", "{} + 0"]).format(right) if rng.random() < 0.15 else right
    )


def random_options(rng, predictors, table):
    """A subset, weights and an offset, each some of the time. Adds to `table` the columns that they need."""
    options = {}
    if rng.random() < 0.25:
        options["subset"] = fill(rng, pick(rng, SUBSETS), predictors)
    if rng.random() < 0.25:
        n = len(table)
        table["w"] = pick(
            rng, [rng.integers(1, 5, n), rng.integers(0, 4, n), np.round(rng.uniform(0.2, 3, n), 2)]
        )
        options["weights"] = fill(rng, pick(rng, ["w", "w", "w", "1/{p}", "{k}"]), predictors)
    if rng.random() < 0.08:
        options["offset"] = fill(rng, pick(rng, ["log({p})", "{k}/10"]), predictors)
    return options
