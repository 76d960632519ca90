"""The two processes that draw charts and lay out pages while the main one fits models."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Self

from statreport.render.worker import Worker

if TYPE_CHECKING:
    from statreport.paper.chart import Chart

_REMEMBERED_CHARTS = 200
_CHARTS = "statreport.render.charts.draw"
_FORMS = "statreport.render.pages.chart_forms"
_PRESS = "statreport.render.pages.press"


class Studio:
    """Make it before anything slow is imported: its processes load their libraries meanwhile.

    `formats` are those that will be asked for. A process that they do not call for starts on first use.
    """

    def __init__(self, formats: Iterable[str] = ()) -> None:
        self._workers: dict[str, Worker] = {}
        self._drawn: dict[tuple[str, str, str], Future[Any]] = {}
        weakref.finalize(self, _close, self._workers)
        formats = set(formats)
        if "pdf" in formats:
            pages, charts = self.press("warm_up"), self._worker("charts")
            # One after the other, so that on two cores the main process keeps one to itself.
            pages.add_done_callback(lambda _: charts.call(f"{_FORMS}:warm_up"))
        elif formats:
            self._worker("charts").call(f"{_CHARTS}:warm_up")

    def request(self, chart: Chart, format: str, language: str) -> Future[Any]:
        """The bytes of the chart as "pdf", "svg" or "png", or its "form" for a page of the paper.

        Ask early: a chart of the same content is drawn only once.
        """
        key = (chart.digest, format, language)
        future = self._drawn.pop(key, None)
        if future is None or (future.done() and future.exception()):
            if format == "form":
                future = self._worker("charts").call(f"{_FORMS}:draw_form", chart, language)
            else:
                future = self._worker("charts").call(f"{_CHARTS}:draw_chart", chart, format, language)
        self._drawn[key] = future
        if len(self._drawn) > _REMEMBERED_CHARTS:
            del self._drawn[next(iter(self._drawn))]
        return future

    def press(self, function: str, *arguments: object) -> Future[Any]:
        """Call a function of `render.pages.press` in the process that has WeasyPrint."""
        return self._worker("pages").call(f"{_PRESS}:{function}", *arguments)

    def close(self) -> None:
        _close(self._workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _worker(self, job: str) -> Worker:
        if job not in self._workers or not self._workers[job].alive:
            self._workers[job] = Worker()
        return self._workers[job]


def _close(workers: dict[str, Worker]) -> None:
    while workers:
        workers.popitem()[1].close()
