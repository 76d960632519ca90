"""Runs real R, for the tests marked live_r and the scripts that record fixtures."""

import os
import subprocess


def rscript(*arguments, cwd=None):
    """R's standard output. Level order depends on the locale, and the reference is en_US."""
    environment = os.environ | {"LC_ALL": "en_US.UTF-8", "LANGUAGE": "en"}
    done = subprocess.run(
        ["Rscript", *map(str, arguments)], cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )
    assert "Setting LC_COLLATE failed" not in done.stderr, "the en_US.UTF-8 locale is not installed"
    assert done.returncode == 0, done.stderr
    return done.stdout
