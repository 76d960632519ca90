"""Matrices and named vectors of formatted cells, laid out and wrapped as R's `print` does."""

from collections.abc import Sequence

from statreport.rbase.width import LINE_WIDTH, escaped, pad_left, pad_right, text_width


def matrix_lines(
    row_names: Sequence[str],
    column_names: Sequence[str],
    columns: Sequence[Sequence[str]],
    *,
    right: bool = True,
    gap: int = 1,
) -> list[str]:
    """`print(m, quote = FALSE, right, print.gap)`, given the cells column by column."""
    margin = _aligned(["", *map(escaped, row_names)], right=False)
    blocks: list[list[list[str]]] = []
    used = LINE_WIDTH
    for name, cells in zip(column_names, columns, strict=True):
        texts = _aligned([escaped(name), *cells], right)
        width = gap + text_width(texts[0])
        if used + width >= LINE_WIDTH:
            blocks.append([margin])
            used = len(margin[0])
        blocks[-1].append(texts)
        used += width
    return [(" " * gap).join(line) for block in blocks or [[margin]] for line in zip(*block, strict=True)]


def _aligned(texts: list[str], right: bool) -> list[str]:
    plain = "".join(texts).isascii()
    width = max(map(len if plain else text_width, texts))
    pad = (str.rjust if right else str.ljust) if plain else (pad_left if right else pad_right)
    return [pad(text, width) for text in texts]


def vector_lines(names: Sequence[str], cells: Sequence[str], *, gap: int = 1) -> list[str]:
    """A named vector: lines of names above lines of values, all in one width."""
    names = [escaped(name) for name in names]
    width = max(map(text_width, [*names, *cells]), default=0)
    per_line = max(1, LINE_WIDTH // (width + gap))
    return [
        "".join(pad_left(text, width) + " " * gap for text in texts[start : start + per_line])
        for start in range(0, len(cells), per_line)
        for texts in (names, cells)
    ]
