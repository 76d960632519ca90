"""Loops compiled by numba, once for each install. Importing this module imports numba."""

import getpass
import logging
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import event

_MESSAGE = "Compiling numerical routines. This happens once for each install."


class _Announcer(event.Listener):
    """Says, once in a process, that a compilation has begun. Loading from the cache raises no event."""

    said = False

    def on_start(self, started: event.Event) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("statreport."):
            self.said = True
            logging.getLogger("statreport").info(_MESSAGE)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """The function compiled, free of the GIL, and cached in the first folder that can be written.

    numba notices a change only in the function's own file, so it may call no compiled code in another.
    """
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = numba.njit(function, **options)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        # Neither the package's folder nor the home folder can be written.
        if folder := _private_folder():
            config: Any = numba.config
            usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
            try:
                dispatcher.enable_caching()
            finally:
                config.CACHE_DIR = usual
    return dispatcher


def _private_folder() -> Path | None:
    """A temporary folder that nobody else can write to: numba runs what it finds in its cache."""
    user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
    try:
        folder = Path(tempfile.gettempdir()) / f"statreport-numba-{user}"
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return None
    private = found.st_uid == user and not found.st_mode & 0o077
    return folder if private or isinstance(user, str) else None
