"""statreport fit"""

import sys
import warnings
from argparse import Namespace
from typing import Any

import statreport as sr
from statreport.cli.progress import progress
from statreport.cli.reading import advising_options, read_options
from statreport.data.read import read_table
from statreport.errors import InputError, did_you_mean
from statreport.formula.rename import ColumnMatcher

_PENALISED = ("subset", "weights", "family", "nfolds", "measure")
_COMPONENTS = ("subset", "ncomp", "scale", "validation", "nfolds")
# For each method: its function, the options that it takes, and the arguments that it has without them.
_CALLS: dict[str, tuple[str, tuple[str, ...], dict[str, Any]]] = {
    "lm": ("lm", ("subset", "weights"), {}),
    "glm": ("glm", ("subset", "weights", "family"), {}),
    "glm.nb": ("glm_nb", ("subset", "weights"), {}),
    "ridge": ("cv_glmnet", _PENALISED, {"alpha": 0}),
    "lasso": ("cv_glmnet", _PENALISED, {"alpha": 1}),
    "elastic-net": ("cv_glmnet", (*_PENALISED, "alpha"), {"alpha": 0.5}),
    "pls": ("plsr", _COMPONENTS, {"validation": "CV"}),
    "pcr": ("pcr", _COMPONENTS, {"validation": "CV"}),
    "prcomp": ("prcomp", ("subset", "scale"), {}),
}
_OPTIONS = {option for _, taken, _ in _CALLS.values() for option in taken}


def run(options: Namespace) -> None:
    function, arguments = _call(options)
    reading = read_options(options)

    def needed(columns: list[str]) -> list[str]:
        matcher = ColumnMatcher(columns)
        arguments["formula"] = matcher.formula(options.formula)
        for name in arguments.keys() & {"subset", "weights"}:
            arguments[name] = matcher.column_or_expression(arguments[name])
        for name in reading.types:
            if not matcher.fitting(name):
                raise InputError(f'--type: no column "{name}"{did_you_mean(name, columns)}')
        return matcher.needed

    with progress(), advising_options(), warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", sr.RWarning)
        table = read_table(options.data, reading, needed=needed)
        summary = getattr(sr, function)(arguments.pop("formula"), table.frame, **arguments).summary()
    print(table.how, file=sys.stderr)
    print(summary, end="")
    for message in dict.fromkeys(str(warning.message) for warning in raised):
        print(f"Warning: {message}", file=sys.stderr)


def _call(options: Namespace) -> tuple[str, dict[str, Any]]:
    method = options.method or ("glm" if options.family else "lm")
    function, taken, defaults = _CALLS[method]
    given = {name: getattr(options, name) for name in sorted(_OPTIONS) if getattr(options, name) is not None}
    for name in given:
        if name not in taken:
            suited = ", ".join(other for other, call in _CALLS.items() if name in call[1])
            raise InputError(f"--{name} does not go with --method {method}; it is for {suited}")
    r_names = {"measure": "type_measure", "nfolds": "nfolds" if function == "cv_glmnet" else "segments"}
    arguments = defaults | {r_names.get(name, name): value for name, value in given.items()}
    return function, arguments | ({"seed": options.seed} if "nfolds" in taken else {})
