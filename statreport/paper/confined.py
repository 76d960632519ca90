"""Reading the files that a study names, and no others."""

import os
from pathlib import Path

from statreport.errors import InputError, did_you_mean

LARGEST_FILE = 50_000_000


def read_inside(folder: Path | None, relative: str | Path) -> bytes:
    """A file's bytes. Neither `..` nor a symbolic link may lead out of the folder."""
    if folder is None:
        raise InputError(f'cannot read "{relative}": this text belongs to no study\'s folder')
    try:
        path = Path(os.path.realpath(folder / str(relative).replace("\\", "/")))
        if not path.is_relative_to(folder.resolve()):
            raise InputError(f'"{relative}" lies outside the study\'s folder. Copy it into {folder}')
        if not path.is_file():
            near = did_you_mean(path.name, (other.name for other in path.parent.glob("*.*")))
            raise InputError(f'no file "{relative}" in the study\'s folder{near}')
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f'"{relative}" is larger than {LARGEST_FILE // 10**6} MB')
        return path.read_bytes()
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f'cannot read "{relative}": {getattr(error, "strerror", error)}') from None


def text_inside(folder: Path | None, relative: str | Path) -> str:
    """The same as text, with any line ends and with or without a byte order mark."""
    try:
        text = read_inside(folder, relative).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{relative}, line {line}: not UTF-8 text. Save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
