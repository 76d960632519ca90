"""Seeded studies that are as unlike abalone, and each other, as a user's might be."""

import json

import numpy as np
import pandas as pd

LONG = "Average weekly household spending on food eaten away from home"
MARKUP = ["$x$", "_a", "<i>x</i> 5% & a_b", "{{ 7*7 }}"]
EXTRAS = "[extras]\ncoefficient_plot = true\ndiagnostics = true\n"


def models(**methods):
    return "".join(f"[models.{name}]\nmethod = {settings}\n" for name, settings in methods.items())


def tiny(random):
    x = np.arange(1.0, 9)
    return pd.DataFrame({"x": x, "y": 2 * x + random.normal(size=8)}), models(ols='"lm"') + EXTRAS


def binary(random):
    frame = pd.DataFrame(random.normal(size=(400, 3)), columns=["age", "dose", "weight"])
    frame["smoker"] = random.choice(["never", "former", "current"], 400)
    frame["y"] = np.where(frame.age - frame.dose + random.logistic(size=400) > 0.5, "yes", "no")
    logit, probit = '"glm"\nfamily = "binomial"', '"glm"\nfamily = \'binomial(link = "probit")\''
    lasso = '"lasso"\nfamily = "binomial"\nmeasure = "auc"\nlambda = 0.01'
    return frame, "train = 0.7\n" + models(logit=logit, probit=probit, lasso=lasso) + EXTRAS


def factors(random):
    sizes = [2, 3, 40, 5, 2, 4, 7, 3, 2, 12, 3, 2, 6]
    frame = pd.DataFrame(
        {f"f{i}": random.choice([f"level {j}" for j in range(size)], 900) for i, size in enumerate(sizes)}
    )
    frame["x"] = random.exponential(size=900)
    frame["y"] = random.poisson(np.exp(0.3 * frame.x))
    return frame, "train = 0.8\n" + models(
        counts='"glm"\nfamily = "poisson"', ols='"lm"'
    ) + EXTRAS + 'by = "f9"'


def long_labels(random):
    frame = pd.DataFrame(random.normal(size=(120, 7)), columns=["y", *"abcdef"])
    frame["y"] += frame.a - frame.b
    frame["g"] = random.choice([LONG, "家庭每周在外就餐的平均支出占可支配收入的比例", *MARKUP], 120)
    frame["h"] = random.choice([LONG + " (urban)", LONG + " (rural)"], 120)
    labels = [
        LONG,
        "家庭每周在外就餐的平均支出占可支配收入的比例",
        *MARKUP,
        LONG.replace(" ", "_"),
        LONG,
        LONG,
    ]
    variables = "".join(
        f"[variables.{name}]\nlabel = {json.dumps(label)}\n"
        for name, label in zip(frame, labels, strict=True)
    )
    return frame, variables + models(ols=f'"lm"\nlabel = "{LONG}"', net='"elastic-net"') + EXTRAS


def scales(random):
    frame = pd.DataFrame(
        {
            "small": random.normal(size=300) * 1e-9,
            "large": random.lognormal(size=300) * 1e12,
            "offset": 1e9 + random.integers(0, 9, 300),
            "year": random.integers(1990, 2021, 300),
            "day": pd.Timestamp("2019-03-01") + pd.to_timedelta(random.integers(0, 900, 300), "D"),
            "constant": 3.0,
            "flag": random.random(300) < 0.3,
        }
    )
    frame["y"] = frame.large * 0.2 + random.normal(size=300) * 1e11
    frame.loc[::17, "small"] = np.nan
    frame.loc[::23, "y"] = np.nan
    return frame, "train = 0.75\n" + models(
        ols='"lm"', pls='"pls"\nformula = "y ~ small + large + year"'
    ) + EXTRAS


def wide(random):
    frame = pd.DataFrame(random.normal(size=(60, 300)), columns=[f"gene{i}" for i in range(300)])
    frame["y"] = 3 * frame.gene250 - 2 * frame.gene7 + random.normal(size=60)
    return frame, models(ridge='"ridge"', lasso='"lasso"', pcr='"pcr"') + EXTRAS


def many_models(random):
    frame = pd.DataFrame(random.normal(size=(200, 4)), columns=list("abcd"))
    frame["y"], frame["z"] = np.exp(frame.a / 2 + random.normal(size=200) / 3), random.poisson(3, 200)
    frame["won"] = (frame.a + random.normal(size=200) > 0).astype(int)
    formulas = [f"{y} ~ {x}" for y in ("y", "log(y)", "z") for x in ("a", "a + b", "a * b + c + d")]
    settings = {f"m{i}": f'"lm"\nformula = "{formula}"' for i, formula in enumerate(formulas)}
    for i, x in enumerate(("a", "b", "a + c")):
        settings[f"b{i}"] = f'"glm"\nfamily = "binomial"\nformula = "won ~ {x}"'
    return frame, "train = 0.7\n" + models(**settings) + "[extras]\ncoefficient_plot = true\n"


def balanced(random):
    frame = pd.DataFrame({"g": np.repeat(list("ABC"), 10), "y": random.normal(size=30)})
    return frame, models(ols='"lm"') + EXTRAS


def tall(random):
    frame = pd.DataFrame(random.normal(size=(30_000, 2)), columns=["a", "b"]).round(4)
    frame["g"] = random.choice(["u", "v"], len(frame))
    frame["y"] = (frame.a + random.standard_t(4, len(frame))).round(4)
    frame.loc[12_344, ["b", "y"]] = 60, 90
    return frame, models(ols='"lm"') + EXTRAS


def many_levels(random):
    frame = pd.DataFrame(random.exponential(size=(600, 2)), columns=["x", "y"])
    frame["county"] = random.choice([f"County {i}" for i in range(55)], 600, p=np.arange(1, 56) / 1540)
    return frame, models(ols='"lm"') + EXTRAS


STUDIES = {
    make.__name__: make
    for make in (tiny, binary, factors, long_labels, scales, wide, many_models, balanced, tall, many_levels)
}


def write_study(name, folder):
    frame, settings = STUDIES[name](np.random.default_rng(1))
    frame.to_csv(folder / "data.csv", index=False)
    config = f'formula = "y ~ ."\n[data]\npath = "data.csv"\n{settings}\n'
    (folder / "report.toml").write_text(config, encoding="utf-8")
    return folder
