"""A config's `[published]` numbers beside the study's."""

from collections.abc import Iterator
from typing import Any

from statreport.errors import did_you_mean
from statreport.parity.printed import read_printed
from statreport.parity.verdict import PublishedNumber


def compare_published(published: dict[str, str], results: dict[str, Any]) -> Iterator[PublishedNumber]:
    for path, text in published.items():
        printed = read_printed(text)
        assert printed is not None  # The config has been validated.
        ours, _ = look_up(results, path)
        if ours is not None and printed.percent:
            ours *= 100
        yield PublishedNumber(
            path, text, ours, max(printed.decimals, 0), ours is not None and printed.matches(ours)
        )


def look_up(results: Any, path: str) -> tuple[float | None, str]:
    """The number at a dotted path, or None and a hint. Keys may hold dots, as Sepal.Length does."""
    if isinstance(results, list):
        results = {str(i): item for i, item in enumerate(results)}
    if not isinstance(results, dict):
        return None, ""
    if path in results:
        return (results[path], "") if type(results[path]) in (int, float) else (None, "")
    for key in sorted((key for key in results if path.startswith(f"{key}.")), key=len, reverse=True):
        return look_up(results[key], path[len(key) + 1 :])
    return None, did_you_mean(path, results) or did_you_mean(path.partition(".")[0], results)
