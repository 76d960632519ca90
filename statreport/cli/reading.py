"""The command line's options for reading a data file."""

import re
import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from statreport.data.options import ReadOptions
from statreport.errors import InputError


def read_options(options: Namespace) -> ReadOptions:
    given = {
        name.removeprefix("read_"): value for name, value in vars(options).items() if name.startswith("read_")
    }
    for typed in options.types:
        if "=" not in typed:
            raise InputError(
                f'--type: found "{typed}", but expected COLUMN=TYPE, as in --type {typed}=factor'
            )
    return ReadOptions(**given, types=dict(typed.rsplit("=", 1) for typed in options.types))


@contextmanager
def advising_options() -> Iterator[None]:
    """The reader advises on keys of a config, and these commands have none."""
    try:
        yield
    except InputError as error:
        raise InputError(_for_the_command_line(str(error))) from None


def _for_the_command_line(message: str) -> str:
    message = re.sub(
        r'set type = "(\w+)" under \[variables\.(?:"(.*?)"|(\w+))\]',
        lambda found: f"add --type={shlex.quote(f'{found[2] or found[3]}={found[1]}')}",
        message,
    )
    message = re.sub(
        r'set na = \["(.*?)"\] under \[data\]', lambda found: f"add --na={shlex.quote(found[1])}", message
    )
    if "[data]" in message:
        message += (
            "\nHere a key under [data] is an option: --skip 2, --date-format %d/%m/%Y, --columns y,x1,x2."
        )
    return message
