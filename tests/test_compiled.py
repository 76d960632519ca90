"""numba's cache, as new processes meet it. A tiny function stands in for the solver, to keep this quick."""

import os
import subprocess
import sys

import pytest

from statreport.compiled import _private_folder

MODULE = """
from statreport.compiled import compiled
double = compiled(lambda x: 2 * x)
"""
SCRIPT = """
import logging, sys, statreport
logging.basicConfig(level="INFO", stream=sys.stdout, format="%(message)s")
statreport.__path__.append(sys.argv[1])
from statreport.tiny import double
print(double(21))
"""


@pytest.mark.skipif(os.name != "posix", reason="the folders that numba tries are named for POSIX")
def test_with_no_writable_package_or_home_it_still_compiles_only_once(tmp_path):
    # A file where a folder should be stops root too, as permissions would not.
    (tmp_path / "tiny.py").write_text(MODULE)
    (tmp_path / "__pycache__").touch()
    blocked = str(tmp_path / "__pycache__")
    environment = os.environ | {"HOME": blocked, "XDG_CACHE_HOME": blocked, "TMPDIR": str(tmp_path)}
    environment.pop("NUMBA_CACHE_DIR", None)
    first, second = (
        subprocess.check_output([sys.executable, "-c", SCRIPT, tmp_path], env=environment, text=True)
        for _ in range(2)
    )
    assert first.startswith("Compiling")
    assert first.endswith("42\n")
    assert second == "42\n"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_folder_that_others_can_write_is_never_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    _private_folder().chmod(0o777)
    assert _private_folder() is None
