"""The `statreport` command: runs one subcommand, and turns what goes wrong into a message and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from statreport.cli.arguments import make_parser
from statreport.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    try:
        return int(import_module(f"statreport.cli.{options.command.replace('-', '_')}").run(options) or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as head, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError, MemoryError) as error:
        report(error)
        return BAD_INPUT


def report(error: Exception) -> None:
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    elif isinstance(error, MemoryError):
        message = "there is not enough memory for this study"
    else:
        message = str(error)
    print(f"Error: {message}", file=sys.stderr, flush=True)
