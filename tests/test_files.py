import os
import signal
from pathlib import Path

import pytest

from statreport.errors import InputError
from statreport.files import write_build, write_files


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".json")
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def test_a_failure_leaves_the_old_files_and_no_others(tmp_path):
    write_files(tmp_path, {"a": b"old"})
    (tmp_path / "b").mkdir()
    with pytest.raises(InputError, match="cannot write"):
        write_files(tmp_path, {"a": b"new", "b": b"new"})
    assert contents(tmp_path) == {"a": b"old"}


def test_an_interrupt_does_not_mix_old_files_with_new(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": b"old", "b": b"old"})
    replace = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda *paths: (replace(*paths), os.kill(os.getpid(), signal.SIGINT))
    )
    with pytest.raises(KeyboardInterrupt):
        write_files(tmp_path, {"a": b"new", "b": b"new"})
    assert contents(tmp_path) == {"a": b"new", "b": b"new"}


def test_a_table_that_has_gone_is_removed_unless_someone_edited_it(tmp_path):
    write_build(tmp_path, {"tables/kept.tex": b"1", "tables/gone.tex": b"1", "tables/edited.tex": b"1"})
    write_files(tmp_path, {"tables/edited.tex": b"mine", "tables/own.tex": b"mine"})
    write_build(tmp_path, {"tables/kept.tex": b"2"})
    assert contents(tmp_path) == {
        "tables/kept.tex": b"2",
        "tables/edited.tex": b"mine",
        "tables/own.tex": b"mine",
    }
