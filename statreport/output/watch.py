"""When to build again."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

from statreport.errors import InputError
from statreport.files import DRAFT_SUFFIX, LEDGER
from statreport.output.build import Builder
from statreport.study.load import config_file, load_project


def occasions(builder: Builder, written: Collection[Path]) -> Iterator[None]:
    """Yield once at the start, and then after each edit. `written` holds the builds' own files."""
    ordinary = DefaultFilter()

    def is_edit(change: Change, name: str) -> bool:
        path = Path(name)
        own = (
            path in written
            or name.endswith((DRAFT_SUFFIX, LEDGER))
            or _is_log(path)
            or any(path in file.parents for file in written)
        )
        return ordinary(change, name) and not own

    # The watcher runs before the first build starts, so that no edit falls between the two.
    ticks = watch(
        config_file(builder.config).parent,
        watch_filter=is_edit,
        step=20,
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    inputs: list[Path] = []
    seen = None
    for changes in ticks:
        if changes or seen != _stamps(inputs):
            inputs = _inputs(builder)
            seen = _stamps(inputs)
            yield


def _is_log(path: Path) -> bool:
    """Each build prints something, so one whose output is saved in the study's folder would set off the next."""
    with suppress(OSError):
        if any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2)):
            return True
    return path.suffix == ".log"


def _inputs(builder: Builder) -> list[Path]:
    """The files that may lie, or link to, outside the watched folder."""
    try:
        project = load_project(builder.config, builder.overrides)
    except InputError:
        return [Path(builder.config)]
    return list(filter(None, [project.file, project.data_file, project.fixture_file]))


def _stamps(files: list[Path]) -> list[object]:
    states = (file.stat() if file.is_file() else None for file in files)
    return [state and (state.st_mtime_ns, state.st_ctime_ns, state.st_size) for state in states]
