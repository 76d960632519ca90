"""The look and size of figures. Series differ in dash or symbol as well as colour, to survive greyscale."""

from statreport.paper.chart import Dash, Pen, Symbol

TEXT_WIDTH_MM = 160.0
TALLEST_MM = 185.0

# The darker colours of Okabe and Ito, which readers with any common colour blindness tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dashdot", "dotted")
_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "triangle", "ring", "diamond", "cross")

BLUE, VERMILION = _COLOURS[:2]
BAR = Pen("#0e3e68", 0.5, fill="#b4d0e6")
GUIDE = Pen("#707070", 0.6, "dotted")
FAINT = Pen("#b8b8b8", 0.45)
CHOSEN = Pen("#000000", 0.7, "dashed")
ALTERNATIVE = Pen("#000000", 0.8, "dotted")
TREND = Pen(VERMILION, 1.1)


def line_pen(number: int) -> Pen:
    return Pen(_COLOURS[number % len(_COLOURS)], 1.0, _DASHES[number % len(_DASHES)])


def symbol_pen(number: int) -> Pen:
    return Pen(_COLOURS[number % len(_COLOURS)], 0.8, symbol=_SYMBOLS[number % len(_SYMBOLS)])


def length_mm(text: str) -> float:
    """Roughly how long a tick label is, to choose an arrangement. The renderer measures it exactly."""
    return sum(2.85 if character >= "\u2e80" else 1.4 for character in text)


def grid_columns(panels: int, most: int) -> int:
    """The fewest columns that need no more rows than `most` columns would."""
    rows = -(-panels // most)
    return -(-panels // rows)
