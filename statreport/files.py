"""Writing a set of files so that a failure or an interrupt leaves the old ones whole."""

import hashlib
import json
import os
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from statreport.errors import InputError

DRAFT_SUFFIX = ".statreport-draft"
LEDGER = ".statreport-files.json"


def write_files(folder: Path, contents: Mapping[str, bytes]) -> tuple[Path, ...]:
    """Write every file in full under another name, and only then put them all in place."""
    drafts: dict[Path, Path] = {}
    try:
        for name, content in contents.items():
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_dir():
                raise InputError(f"{target}: cannot write this file, because a folder has its name")
            drafts[target] = target.with_name(f".{target.name}.{os.getpid()}{DRAFT_SUFFIX}")
            drafts[target].write_bytes(content)
        with _uninterrupted():
            for target, draft in drafts.items():
                draft.replace(target)
    except OSError as error:
        raise InputError(f"{target}: cannot write this file: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
    return tuple(drafts)


def write_build(folder: Path, contents: Mapping[str, bytes]) -> tuple[Path, ...]:
    """As `write_files`; and from each subfolder, the files of the last build that this one lacks go.

    Otherwise the table of a model that has left the study would stay among the current ones.
    A file that someone has edited since, or put there, is never removed.
    """
    ledgers: dict[Path, dict[str, str]] = {}
    for name, content in contents.items():
        if (path := Path(name)).parent.name:
            ledgers.setdefault(path.parent, {})[path.name] = _digest(content)
    outdated = [file for place, ledger in ledgers.items() for file in _outdated(folder / place, ledger)]
    records = {
        str(place / LEDGER): json.dumps(ledger, indent=1).encode() for place, ledger in ledgers.items()
    }
    written = write_files(folder, {**contents, **records})
    for file in outdated:
        file.unlink(missing_ok=True)
    return written[: len(contents)]


def _outdated(folder: Path, current: Mapping[str, str]) -> list[Path]:
    try:
        earlier = dict(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return []
    return [
        file
        for file in folder.iterdir()
        if file.name not in current
        and file.name in earlier
        and earlier[file.name] == _digest(file.read_bytes())
    ]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a plain kill, so that the files on disk are all old or all new."""
    held: list[int] = []
    stops = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {stop: signal.signal(stop, lambda number, _: held.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in held:
            signal.raise_signal(number)
