"""The example, from its config to the text of its PDF."""

import json
import re

import pytest
from pypdf import PdfReader

import statreport as sr

PUBLISHED = {
    "linear": ("1.5936", "4.5215", "0.1551"),
    "poisson": ("1.6242", "4.7472", "0.1582"),
    "ridge": ("1.6324", "4.8270", "0.1586"),
    "lasso": ("1.5928", "4.5194", "0.1551"),
}
OTHER_PUBLISHED = "0.5429 0.2076 0.0018 5.0441 4.8048 6.4085 79.36 89.11 88.4 36.6 31.3 32.1 14255"


def text_of(folder):
    return "\n".join(page.extract_text() for page in PdfReader(folder / "report.pdf").pages)


@pytest.fixture(scope="module")
def built(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("abalone")
    sr.build(root / "examples/abalone", output=folder)
    return folder


def test_results_hold_the_published_numbers(built):
    results = json.loads((built / "results.json").read_text("utf-8"))
    models = results["models"]
    assert (results["format"], list(models)) == (1, ["linear", "poisson", "ridge", "lasso", "pls", "pcr"])
    for name, printed in PUBLISHED.items():
        assert tuple(f"{models[name]['test'][key]:.4f}" for key in ("mae", "mse", "smape")) == printed
    assert [f"{models[name]['lambda']:.4f}" for name in ("ridge", "lasso")] == ["0.2076", "0.0018"]
    assert [(models[name]["ncomp"], f"{models[name]['test']['mse']:.4f}") for name in ("pls", "pcr")] == [
        (3, "4.8048"),
        (2, "6.4085"),
    ]
    assert [term for term, p in models["linear"]["p_values"].items() if p > 0.05] == ["SexM", "Length"]


def test_the_pdf_has_the_articles_tables_figures_and_numbers(built):
    text = text_of(built)
    assert {int(n) for n in re.findall(r"Table\s(\d+)", text)} == set(range(1, 12))
    assert {int(n) for n in re.findall(r"Figure\s(\d+)", text)} == set(range(1, 9))
    body = text.partition("Reproducibility\n")[0].replace(",", "")
    for number in [*OTHER_PUBLISHED.split(), *(n for row in PUBLISHED.values() for n in row)]:
        assert number in body


def test_summaries_are_what_r_prints(built, abalone):
    summary = sr.lm("Rings ~ .", abalone, subset="1:3133").summary()
    assert summary[summary.index("Residuals:") :].strip() in (built / "summaries.txt").read_text("utf-8")


def test_the_same_study_gives_the_same_bytes(root, built, tmp_path):
    for file in sr.build(root / "examples/abalone", output=tmp_path).files:
        assert file.read_bytes() == (built / file.name).read_bytes()


def test_a_swapped_formula_takes_the_old_numbers_out_of_the_paper(root, tmp_path):
    result = sr.build(root / "examples/abalone", output=tmp_path, overrides="formula=Rings ~ Sex + Shell")
    body, _, appendix = text_of(tmp_path).partition("Reproducibility\n")
    assert f"{result.results['models']['lasso']['test']['mse']:.4f}" in body
    assert not [word for word in ("4.5194", "1.5936", "Viscera") if word in body]
    assert "stale" in appendix
