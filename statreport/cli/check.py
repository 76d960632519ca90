"""statreport check"""

from argparse import Namespace

from statreport.cli.progress import progress
from statreport.parity.check import check

DIFFERENCE = 1


def run(options: Namespace) -> int:
    with progress():
        checked = check(
            options.config,
            options.fixture,
            model=options.model,
            live=options.live,
            overrides=options.overrides,
        )
    print(checked)
    return 0 if checked else DIFFERENCE
