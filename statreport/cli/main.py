"""The `statreport` command: runs one subcommand, and turns what goes wrong into a message and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from statreport.cli.arguments import make_parser
from statreport.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    try:
        code = import_module(f"statreport.cli.{options.command.replace('-', '_')}").run(options)
        sys.stdout.flush()
        return int(code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as head, has had enough.
        return 0
    except (InputError, OSError, MemoryError) as error:
        report(error)
        return BAD_INPUT


def script() -> NoReturn:
    """The installed command. Collecting garbage and tearing down modules would take a fifth of its time."""
    gc.disable()
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # R's summaries and users' names go beyond any legacy code page.
        sys.stdout.reconfigure(encoding="utf-8")
    code = main()
    sys.stderr.flush()
    os._exit(code)


def report(error: Exception) -> None:
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    elif isinstance(error, MemoryError):
        message = "there is not enough memory for this study"
    else:
        message = str(error)
    print(f"Error: {message}", file=sys.stderr, flush=True)
