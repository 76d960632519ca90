"""Text that stays text when a spreadsheet opens the CSV file that holds it."""

import re

_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?%?|[+-]?Inf|[+-]")


def inert(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it. A number with a sign stays a number."""
    runs = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r"))
    return "'" + text if runs and not _NUMBER.fullmatch(text) else text
