"""statreport init"""

import shlex
from argparse import Namespace

from statreport.cli.reading import advising_options, read_options
from statreport.errors import InputError
from statreport.study.starter import copy_example, start_study


def run(options: Namespace) -> None:
    if options.example is not None:
        if options.response:
            raise InputError("--response goes with --data; an example has its own")
        started = copy_example(options.folder, options.example)
    elif options.response:
        with advising_options():
            reading = read_options(options)
            started = start_study(options.folder, options.data, options.response, reading, options.drop)
    else:
        raise InputError("name the column to predict, with --response COLUMN")
    for note in started.notes:
        print(note)
    print("Wrote:", *started.files, sep="\n  ")
    print(f"Next: statreport build {shlex.quote(options.folder)}")
