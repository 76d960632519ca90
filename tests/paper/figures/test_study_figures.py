import json
import pickle
import shutil
from functools import cache

import numpy as np
import pytest
from paper.figures.unlike_studies import LONG, MARKUP, STUDIES, write_study
from render.charts.lettered import faults, lettered

from statreport.paper.chart import Cloud, Inscription, Labels, Line, Rectangles, Rule, Segments
from statreport.paper.figures.catalogue import study_figures
from statreport.paper.figures.pens import TREND
from statreport.paper.naming import Naming
from statreport.paper.plain import plain_text
from statreport.paper.wording import Wording
from statreport.study.load import load_project
from statreport.study.run import run_study


@pytest.fixture(scope="module")
def studies(tmp_path_factory, root):
    @cache
    def study(name):
        folder = tmp_path_factory.mktemp(name)
        if name != "abalone":
            return run_study(load_project(write_study(name, folder)))
        shutil.copy(root / "examples/abalone/abalone.csv", folder)
        (folder / "report.toml").write_text(ABALONE)
        return run_study(load_project(folder))

    return study


@pytest.fixture(scope="module")
def figures(studies):
    @cache
    def made(name, language="en"):
        wording = Wording(language)
        return study_figures(studies(name), wording, Naming(studies(name), wording))

    return made


@pytest.fixture(scope="module")
def from_r(root):
    return json.loads((root / "fixtures/figures/abalone.json").read_text())


ABALONE = """
formula = "Rings ~ ."
seed = 144
data = { path = "abalone.csv", train = "1:3133" }
extras = { coefficient_plot = true, diagnostics = true }
[models]
linear = { method = "lm" }
poisson = { method = "glm", family = "poisson" }
ridge = { method = "ridge" }
lasso = { method = "lasso" }
pls = { method = "pls", ncomp = 3 }
pcr = { method = "pcr", ncomp = 2 }
"""


def marks(panel, kind):
    return [mark for mark in panel.marks if type(mark) is kind]


def note(figure):
    return " ".join(map(plain_text, figure.notes))


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        (
            "abalone",
            "factors response pairs boxes paths scree validation-pls validation-pcr coefficients "
            "diagnostics-linear diagnostics-poisson",
        ),
        ("tiny", "response pairs predictions coefficients diagnostics-ols"),
        (
            "binary",
            "factors response pairs boxes paths roc coefficients diagnostics-logit diagnostics-probit",
        ),
        ("wide", "response pairs paths scree validation-pcr coefficients"),
        ("many_models", "response pairs boxes roc predictions coefficients coefficients-2"),
    ],
)
def test_the_figures_follow_the_study(figures, name, keys):
    assert list(figures(name)) == [f"fig-{key}" for key in keys.split()]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", ["abalone", *STUDIES])
def test_every_figure_fits_the_page_with_its_labels_whole_and_apart(figures, name, language):
    for key, figure in figures(name, language).items():
        chart = figure.graphic
        assert chart.width_mm <= 160 and chart.height_mm <= 190, key
        assert len(pickle.dumps(chart)) < 500_000, key
        assert not faults(chart), key


def test_chinese_figures_have_both_captions_and_every_phrase(figures, root):
    captions = figures("abalone", "zh")["fig-scree"].captions
    assert [plain_text(one.content) for one in captions] == [
        "主成分碎石图",
        "Scree plot of the principal components",
    ]
    english, chinese = (Wording(language).phrases("figures") for language in ("en", "zh"))
    untranslated = {key for key in english if english[key] == chinese[key]}
    assert untranslated == {"paths.x", "paths.measures.auc", "validation.msep", "validation.rmsep"}


def test_the_distributions_show_the_published_shares_and_mode(figures):
    (sexes,), (rings,) = (figures("abalone")[key].graphic.panels for key in ("fig-factors", "fig-response"))
    assert dict(zip(sexes.x.names, marks(sexes, Labels)[0].texts, strict=True)) == {
        "F": "31.3%",
        "I": "32.1%",
        "M": "36.6%",
    }
    (bars,) = marks(rings, Rectangles)
    assert bars.y1.sum() == 4177 and bars.x0[bars.y1.argmax()] == 8.5


def test_the_matrix_pairs_the_right_variables(figures, abalone):
    panels = figures("abalone")["fig-pairs"].graphic.panels
    (cloud,) = marks(panels[7 * 8 + 2], Cloud)
    assert np.allclose(cloud.x, abalone.Height) and np.allclose(cloud.y, abalone.Rings)
    assert marks(panels[2 * 8 + 7], Inscription)[0].text == f"{abalone.Height.corr(abalone.Rings):.2f}"


def test_boxes_are_rs(figures, from_r):
    panels = figures("abalone")["fig-boxes"].graphic.panels
    assert [panel.title for panel in panels] == list(from_r["boxes"])
    for panel in panels:
        (whiskers, *_, medians), (boxes,) = marks(panel, Segments), marks(panel, Rectangles)
        ours = np.column_stack([whiskers.y0, boxes.y0, medians.y0, boxes.y1, whiskers.y1])
        np.testing.assert_allclose(ours, from_r["boxes"][panel.title], rtol=1e-12)


def test_both_lambdas_are_marked_on_both_panels(studies, figures):
    fit = studies("abalone").models["lasso"].fit
    for panel in figures("abalone")["fig-paths"].graphic.panels[2:]:
        marked = [np.exp(-rule.at) for rule in marks(panel, Rule) if rule.axis == "x"]
        assert marked == pytest.approx([fit.lambda_min, fit.lambda_1se])
        assert round(marked[0], 4) == 0.0018


@pytest.mark.parametrize("model", ["linear", "poisson"])
def test_diagnostics_label_the_rows_and_draw_the_smooth_that_r_does(figures, from_r, model):
    panels = figures("abalone")[f"fig-diagnostics-{model}"].graphic.panels
    assert [sorted(map(int, marks(panel, Labels)[0].texts)) for panel in panels] == from_r[model]["labelled"]
    (trend,) = [line for line in marks(panels[0], Line) if line.pen == TREND]
    expected = from_r[model]["smooth"]
    assert np.interp(expected["x"], trend.x, trend.y) == pytest.approx(expected["y"], abs=0.002)


def test_labelled_rows_are_numbered_as_in_the_data_after_a_random_split(studies, figures):
    frame, fit = studies("scales").data.frame, studies("scales").models["ols"].fit
    (labels,) = marks(figures("scales")["fig-diagnostics-ols"].graphic.panels[0], Labels)
    assert frame.y.to_numpy()[[int(text) - 1 for text in labels.texts]] == pytest.approx(labels.x + labels.y)
    assert fit.design.dropped


def test_a_balanced_design_shows_cooks_distance_in_place_of_leverage(figures):
    assert figures("balanced")["fig-diagnostics-ols"].graphic.panels[3].y.label == "Cook’s distance"


def test_coefficients_share_an_axis_only_on_one_scale(studies, figures, abalone):
    identity, log = figures("abalone")["fig-coefficients"].graphic.panels
    assert (len(marks(identity, Line)), len(marks(log, Line))) == (5, 1)
    row = identity.y.names.index("Whole")
    whole = studies("abalone").models["linear"].coefficients.loc["Whole"] * abalone.Whole[:3133].std()
    interval = marks(identity, Segments)[0]
    shown = (marks(identity, Line)[0].x[row], interval.x0[row], interval.x1[row])
    assert shown == pytest.approx(whole[["estimate", "conf_low", "conf_high"]].tolist())
    labels = [panel.x.label for panel in figures("many_models")["fig-coefficients"].graphic.panels]
    assert labels == ["Change in y", "Change in log(y)"]


def test_an_roc_curve_encloses_the_auc_of_the_table(studies, figures):
    chart = figures("binary")["fig-roc"].graphic
    scores = studies("binary").rankings[0].scores
    for name, curve, (label, _) in zip(
        studies("binary").models, marks(chart.panels[0], Line)[1:], chart.legend, strict=True
    ):
        assert np.trapezoid(curve.y, curve.x) == pytest.approx(scores[name]["auc"], abs=1e-3)
        assert f"{scores[name]['auc']:.3f}" in label


def test_a_wide_study_shows_what_matters_and_says_what_it_left_out(figures):
    pairs, paths = figures("wide")["fig-pairs"], figures("wide")["fig-paths"]
    assert {"y", "gene250", "gene7"} <= {one.text for one in lettered(pairs.graphic)}
    assert "Of the 301 numeric variables, 8 are shown" in note(pairs)
    assert len(marks(paths.graphic.panels[0], Line)) == 60 and "60 largest paths" in note(paths)
    assert {"gene250", "gene7"} <= {line.name for line in marks(paths.graphic.panels[2], Line)}


def test_a_tall_study_is_sampled_keeps_its_outlier_and_says_so(figures):
    for key in ("fig-pairs", "fig-predictions", "fig-diagnostics-ols"):
        assert "sample of 5,000 of the 30,000 rows" in note(figures("tall")[key])
    (cloud,) = marks(figures("tall")["fig-predictions"].graphic.panels[0], Cloud)
    assert len(cloud.y) < 5100 and cloud.y.max() == 90
    assert marks(figures("tall")["fig-diagnostics-ols"].graphic.panels[3], Labels)[0].texts[0] == "12345"


def test_long_and_marked_up_labels_are_set_whole(figures):
    for key in ("fig-factors", "fig-pairs", "fig-boxes"):
        text = "".join(one.text for one in lettered(figures("long_labels")[key].graphic)).replace(" ", "")
        assert all(label.replace(" ", "") in text for label in (LONG, *MARKUP)), key


def test_constants_are_left_out_and_dates_stay_dates(figures):
    pairs = figures("scales")["fig-pairs"]
    texts = {one.text for one in lettered(pairs.graphic)}
    assert "constant" not in texts and {"day", "2020", "2021"} <= texts
    assert "Constant variables are left out" in note(pairs)
