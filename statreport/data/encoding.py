"""The encoding of a text file."""

from functools import partial
from itertools import chain
from pathlib import Path

import chardet

from statreport.errors import InputError

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_BLOCK = 1 << 20


def find_encoding(path: Path) -> str:
    with path.open("rb") as file:
        top = file.read(_BLOCK)
        # Only a block with something beyond ASCII can tell the candidates apart.
        blocks = chain([top], iter(partial(file.read, _BLOCK), b""))
        sample = next((block for block in blocks if not block.isascii()), top[:4096])
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False, max_bytes=_BLOCK)
    if not found["encoding"]:
        raise InputError(
            "this is not a text file, or it holds control characters. statreport reads CSV, Excel, Parquet, "
            'rds, RData, Stata and SPSS files. If it is text, set encoding (such as "utf-8") under [data]'
        )
    return found["encoding"]
