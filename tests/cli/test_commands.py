import logging
import subprocess
import sys

import pytest

import statreport as sr
from statreport.cli.main import main
from statreport.cli.progress import progress

R_CALLS = [
    ([], lambda d: sr.lm("Rings ~ .", d)),
    (
        ["--family", "poisson", "--subset", "1:3133"],
        lambda d: sr.glm("Rings ~ .", d, "poisson", subset="1:3133"),
    ),
    (["--method", "ridge", "--seed", "144"], lambda d: sr.cv_glmnet("Rings ~ .", d, alpha=0, seed=144)),
    (["--method", "pls", "--scale"], lambda d: sr.plsr("Rings ~ .", d, scale=True, validation="CV", seed=1)),
]


@pytest.mark.parametrize(("options", "call"), R_CALLS)
def test_fit_prints_the_summary_and_nothing_else(root, abalone, capsys, options, call):
    assert main(["fit", str(root / "examples/abalone/abalone.csv"), "rings ~ .", *options]) == 0
    assert capsys.readouterr().out == call(abalone).summary()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "abalone.csv", "Rings ~ Lenght"], '^^^^^^\nDid you mean "Length"?'),
        (["fit", "abalone.csv", "Rings ~ __import__('os')"], "^"),
        (
            ["fit", "abalone.csv", "Rings ~ .", "--method", "pls", "--family", "poisson"],
            "--family does not go",
        ),
        (["fit", "absent.csv", "y ~ x"], "no such data file"),
        (["build", "absent"], "no such config"),
        (["build", "abalone.csv"], "not valid TOML"),
        (["build", "--format", "doc"], 'Did you mean "docx"?'),
        (["check", "--model", "linear"], "needs --fixture"),
    ],
)
def test_bad_input_is_a_message_and_exit_code_2(root, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(root / "examples/abalone")
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "statreport", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "export-r" in done.stdout
    assert not [name for name in ("numpy", "pydantic", "rich") if name in done.stderr]


def test_a_step_is_shown_once_though_a_library_has_set_up_logging(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(sys.stderr)])
    with progress():
        logging.getLogger("statreport").info("Fitting")
    assert capsys.readouterr().err == "Fitting\n"


def test_fit_advises_an_option_that_it_has(tmp_path, capsys):
    rows = (f"{i % 7},{'none' if i == 5 else i % 3}\n" for i in range(40))
    (tmp_path / "d.csv").write_text("y,dose\n" + "".join(rows))
    command = ["fit", str(tmp_path / "d.csv"), "y ~ dose"]
    assert main(command) == 2
    assert "--type=dose=factor" in capsys.readouterr().err
    assert main([*command, "--type=dose=factor"]) == 0
    assert "dosenone" in capsys.readouterr().out
    assert main([*command, "--type=doze=factor"]) == 2
    assert 'Did you mean "dose"' in capsys.readouterr().err
