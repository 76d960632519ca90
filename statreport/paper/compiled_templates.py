"""Compiled templates, kept so that a build need not compile them again."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType

import jinja2

_MOST_REMEMBERED = 5000
# The modules that decide what a template compiles to.
_COMPILER = ("allowance", "maths", "prose_engine", "sandbox", "slots")

_remembered: dict[tuple[type, str, str], CodeType] = {}


def compiled_once(
    environment: jinja2.Environment, source: str, file: str, compile_: Callable[[], CodeType]
) -> CodeType:
    """Built-in templates are kept on disk too, in Jinja's private temporary folder. A study's never are."""
    key = (type(environment), source, file)
    if key not in _remembered:
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        built_in = file.startswith("templates/")
        _remembered[key] = _through_disk(environment, source, file, compile_) if built_in else compile_()
    return _remembered[key]


def _through_disk(
    environment: jinja2.Environment, source: str, file: str, compile_: Callable[[], CodeType]
) -> CodeType:
    code = None
    with suppress(OSError, RuntimeError, EOFError):
        disk, version = _disk()
        bucket = disk.get_bucket(
            environment, f"{type(environment).__name__} {file}", __file__, version + source
        )
        code = bucket.code
        if code is None:
            code = bucket.code = compile_()
            disk.set_bucket(bucket)
    return code or compile_()


@cache
def _disk() -> tuple[jinja2.BytecodeCache, str]:
    modules = "".join(Path(__file__).with_name(f"{name}.py").read_text("utf-8") for name in _COMPILER)
    disk = jinja2.FileSystemBytecodeCache(pattern="statreport-%s.cache")
    return disk, disk.get_source_checksum(jinja2.__version__ + modules)
