"""What a command is doing, shown on a terminal while it runs."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


class _Steps(logging.Handler):
    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(record.getMessage())


@contextmanager
def progress() -> Iterator[None]:
    """Show the package's log: on a terminal beside a spinner, and elsewhere a line a step."""
    with ExitStack() as stack:
        handler: logging.Handler = logging.StreamHandler(sys.stderr)
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.text import Text

            status = stack.enter_context(Console(stderr=True).status("Starting", refresh_per_second=4))
            handler = _Steps(lambda step: status.update(Text(step)))
        log = logging.getLogger("statreport")
        stack.callback(log.setLevel, log.level)
        stack.callback(log.removeHandler, handler)
        stack.callback(setattr, log, "propagate", log.propagate)
        # A library that logs to the root gives it a handler, which would print each step a second time.
        log.propagate = False
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        yield
