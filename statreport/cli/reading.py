"""The command line's options for reading a data file."""

from argparse import Namespace

from statreport.data.options import ReadOptions


def read_options(options: Namespace) -> ReadOptions:
    given = {
        name.removeprefix("read_"): value for name, value in vars(options).items() if name.startswith("read_")
    }
    return ReadOptions(**given)
