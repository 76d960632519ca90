"""statreport init"""

import re
import shlex
from argparse import Namespace
from dataclasses import replace

from statreport.cli.reading import read_options
from statreport.errors import InputError
from statreport.study.starter import Started, copy_example, start_study


def run(options: Namespace) -> None:
    if options.example is not None:
        if options.response:
            raise InputError("--response goes with --data; an example has its own")
        started = copy_example(options.folder, options.example)
    elif options.response:
        started = _from_data(options)
    else:
        raise InputError("name the column to predict, with --response COLUMN")
    for note in started.notes:
        print(note)
    print("Wrote:", *started.files, sep="\n  ")
    print(f"Next: statreport build {shlex.quote(options.folder)}")


def _from_data(options: Namespace) -> Started:
    for given in options.types:
        if "=" not in given:
            raise InputError(
                f'--type: found "{given}", but expected COLUMN=TYPE, as in --type {given}=factor'
            )
    reading = replace(read_options(options), types=dict(given.rsplit("=", 1) for given in options.types))
    try:
        return start_study(options.folder, options.data, options.response, reading, options.drop)
    except InputError as error:
        raise InputError(_for_the_command_line(str(error))) from None


def _for_the_command_line(message: str) -> str:
    """The reader advises on keys of a config, and there is none yet."""
    message = re.sub(
        r'set type = "(\w+)" under \[variables\.(?:"(.*?)"|(\w+))\]',
        lambda found: f"add --type={shlex.quote(f'{found[2] or found[3]}={found[1]}')}",
        message,
    )
    message = re.sub(
        r'set na = \["(.*?)"\] under \[data\]', lambda found: f"add --na={shlex.quote(found[1])}", message
    )
    if "[data]" in message:
        message += "\nFor init, a key under [data] is an option: --skip 2, --date-format %d/%m/%Y, --columns y,x1,x2."
    return message
