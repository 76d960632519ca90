import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from render.sample_document import AWKWARD, coefficients, correlations, document_of, labelled

from statreport.errors import InputError
from statreport.paper.document import Math
from statreport.render.csv import table_csv
from statreport.render.latex.tables import table_latex
from statreport.render.latex.text import escaped, latex
from statreport.render.tex import render
from statreport.spreadsheet import inert

LABELS = (*AWKWARD, "A_long_name_" * 5, r"[a] \input{b} ~^#| -- αΓ ≤ é", "*")


@given(st.text(r"ab\{}$&#^_%~<>[]" + "\n"))
def test_no_sign_of_a_label_reaches_latex_bare(label):
    assert not re.search(
        r"[\\{}$&#^_%~<>\[\]\n]", re.sub(r"\\text[a-z]+\{\}|\\[{}$&#_%]|\{[\[\]]\}", "", escaped(label))
    )


@pytest.mark.parametrize(
    "maths", [r"\input{a}", r"x\label{\input a}", "^^5cinput", r"\begin{filecontents}a\end{filecontents}"]
)
def test_maths_reads_and_writes_no_file(maths):
    with pytest.raises(InputError):
        latex([Math(maths)])


def test_a_large_table_loses_nothing():
    source = table_latex(coefficients(models=12, terms=300))
    assert len(re.findall(r"\d\.\d{4}", source)) == 12 * 600
    assert source.count(r"\caption") == source.count("Standard errors") == 1


def test_a_key_names_a_file_inside_the_folder():
    tables = [replace(coefficients(), key=key) for key in ("tbl-../../a", "tbl-A", "")]
    files = render(document_of(*tables), None)
    assert [name for name in files if name.endswith(".tex")] == [
        "tables/a.tex",
        "tables/a-2.tex",
        "tables/unnamed.tex",
    ]


def test_csv_has_numbers_where_the_paper_has():
    head, estimates, errors, *_, counts = csv.reader(io.StringIO(table_csv(coefficients()).decode()))
    assert head[:3] == ["Term", "Family 1: Model 1", "Family 1: Model 1 stars"]
    assert (estimates[:2], errors[:2], counts[:2]) == (
        ["Term 0", "-0.0449"],
        ["Term 0 (SE)", "0.0150"],
        ["Rows n", "3133"],
    )


@pytest.mark.parametrize("text", ["=SUM(A1)", "+A1", "-1+A1", "@A1", "\t=1", " =1"])
def test_a_spreadsheet_runs_no_label(text):
    assert inert(text) == "'" + text


@pytest.mark.parametrize("text", ["-1.5", "-1e-9", "-3.2%", "a=b", ""])
def test_numbers_stay_numbers(text):
    assert inert(text) == text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX with booktabs")
def test_fragments_compile_with_booktabs_alone(tmp_path):
    tables = (coefficients("1", 12, 40), correlations("2"), labelled("3", LABELS), coefficients("4"))
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "a.tex").write_text(
        preamble + "\n".join(map(table_latex, tables)) + r"\end{document}", "utf-8"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|too large", done.stdout)
