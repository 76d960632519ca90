"""A comparison as the lines that `statreport check` prints."""

from collections.abc import Iterator, Mapping, Sequence

from statreport.parity.verdict import Agreement, Comparison, PublishedNumber
from statreport.rbase.width import pad_right, text_width


def comparison_lines(comparison: Comparison | None) -> Iterator[str]:
    if comparison is None:
        yield "Nothing was compared with R: the study names no fixture."
        return
    if comparison.agreements:
        versions = ", ".join(f"{name} {version}" for name, version in comparison.versions.items())
        yield f"Compared with {versions or 'R'}" + (
            "" if comparison.source == "R" else f", from {comparison.source}"
        )
        width = max(text_width(agreement.name) for agreement in comparison.agreements)
        for agreement in comparison.agreements:
            yield f"  {pad_right(agreement.name, width)}  {_outcome(agreement)}"
    for agreement in comparison.agreements:
        for difference in agreement.differences:
            yield f"{agreement.name}, {difference.what}: ours {_text(difference.ours)}, R {_text(difference.theirs)}"
    if comparison.message:
        yield comparison.message
    if comparison.status == "agrees":
        yield "All agree with R."


def published_lines(published: Sequence[PublishedNumber], hints: Mapping[str, str]) -> Iterator[str]:
    if published:
        agreeing = sum(number.agrees for number in published)
        yield f"{agreeing} of {len(published)} published numbers agree to their printed digits."
    for number in published:
        if number.ours is None:
            yield f"{number.path}: published {number.printed}, but the study has no such number{hints[number.path]}"
        elif not number.agrees:
            unit = "%" if "%" in number.printed else ""
            yield f"{number.path}: ours {number.ours:.{number.decimals + 2}f}{unit}, published {number.printed}"


def _outcome(agreement: Agreement) -> str:
    if not agreement.compared:
        return "DIFFERS  missing on one side"
    counts = f"{agreement.compared:,} values"
    if agreement.differences:
        counts += f" compared, {len(agreement.differences):,} not in agreement"
    return f"{'agrees ' if agreement.agrees else 'DIFFERS'}  largest difference {agreement.largest:.1e}  ({counts})"


def _text(value: float | str | None) -> str:
    return "missing" if value is None else value if isinstance(value, str) else f"{value:.10g}"
