"""The command line's grammar. It imports nothing heavy, so that --help answers at once."""

from argparse import ArgumentParser

from statreport import __version__

METHODS = ("lm", "glm", "glm.nb", "ridge", "lasso", "elastic-net", "pls", "pcr", "prcomp")

_READ_OPTIONS = {
    "sheet": "the sheet of a workbook",
    "object": "the data frame in an RData file",
    "encoding": "such as utf-8, cp1252 or gbk",
    "separator": "the character between fields",
    "decimal": "the decimal mark",
    "thousands": "the thousands separator",
    "date-format": "such as %%d/%%m/%%Y",
}


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="statreport",
        description="A data file and R formulas in, a finished paper out, with every number the one R gives.",
        epilog="Exit codes: 0 done, 1 a check found a difference, 2 bad input.",
    )
    parser.add_argument("--version", action="version", version=f"statreport {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str) -> ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")

    init = command("init", "start a study from a data file or an example")
    init.add_argument("folder", metavar="DIR")
    source = init.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", metavar="FILE", help="CSV, Excel, Parquet, R, Stata or SPSS")
    source.add_argument("--example", metavar="NAME", help="such as abalone")
    init.add_argument("--response", metavar="COLUMN", help="what the models predict")
    init.add_argument("--drop", action="append", default=[], metavar="COLUMN", help="a column to leave out")
    _add_read_options(init)

    build = command("build", "build a study's paper")
    _add_study(build)
    build.add_argument("-o", "--output", metavar="DIR", help="default: output/<study name>")
    build.add_argument("--format", default="pdf", help="any of pdf,html,docx,tex (default: pdf)")
    build.add_argument("--watch", action="store_true", help="build again after each edit")

    fit = command("fit", "fit one model and print its summary")
    fit.add_argument("data", metavar="DATA")
    fit.add_argument("formula", metavar="FORMULA")
    fit.add_argument("--method", type=str.lower, choices=METHODS, help="default: lm, or glm with --family")
    fit.add_argument("--family", metavar="F", help="as typed in R, such as 'binomial(link=\"probit\")'")
    fit.add_argument("--seed", type=int, default=1, metavar="N", help="for cross-validation (default: 1)")
    fit.add_argument("--subset", metavar="ROWS", help="as typed in R, such as 1:3133")
    fit.add_argument("--weights", metavar="COLUMN")
    fit.add_argument("--alpha", type=float, help="the elastic net's mix (default: 0.5)")
    fit.add_argument("--nfolds", type=int, metavar="N", help="folds of cross-validation (default: 10)")
    fit.add_argument("--measure", choices=("mse", "deviance", "mae", "class", "auc"))
    fit.add_argument("--ncomp", type=int, metavar="N", help="components to fit, for pls and pcr")
    fit.add_argument("--scale", action="store_true", default=None, help="for pls, pcr and prcomp")
    fit.add_argument("--validation", choices=("CV", "LOO", "none"), help="for pls and pcr (default: CV)")
    _add_read_options(fit)

    predict = command("predict", "score a new file with a study's model")
    _add_study(predict, optional=False)
    predict.add_argument("newdata", metavar="NEWDATA")
    predict.add_argument("--model", metavar="NAME", help="default: the study's first")
    predict.add_argument("-o", "--output", metavar="FILE", help="a CSV file; default: standard output")

    export = command("export-r", "write an R script that redoes the study")
    _add_study(export)
    export.add_argument("-o", "--output", metavar="DIR", required=True)

    check = command("check", "compare a study's numbers with R's and with published ones")
    _add_study(check)
    against = check.add_mutually_exclusive_group()
    against.add_argument("--fixture", metavar="FILE", help="default: the one that the config names")
    against.add_argument("--live", action="store_true", help="run the Rscript on PATH")
    check.add_argument("--model", metavar="NAME", help="FILE is one model's coefficients or pasted summary")

    command("schema", "print the config's JSON Schema, for editors")
    return parser


def _add_study(parser: ArgumentParser, optional: bool = True) -> None:
    parser.add_argument(
        "config",
        metavar="CONFIG",
        nargs="?" if optional else None,
        default=".",
        help="a TOML file, or a folder that holds report.toml",
    )
    parser.add_argument(
        "--set",
        dest="overrides",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="override a key of the config, as in --set 'formula=y ~ x'",
    )


def _add_read_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file (each is found from the file if unset)")
    for name, purpose in _READ_OPTIONS.items():
        group.add_argument(f"--{name}", dest=f"read_{name.replace('-', '_')}", metavar="X", help=purpose)
    group.add_argument(
        "--type",
        dest="types",
        action="append",
        default=[],
        metavar="COLUMN=TYPE",
        help="number, factor or date",
    )
    group.add_argument("--skip", dest="read_skip", type=int, metavar="N", help="lines above the header")
    group.add_argument(
        "--header", dest="read_header", action="store_true", default=None, help="the names may be numbers"
    )
    group.add_argument("--na", dest="read_na", action="append", metavar="X", help="a further spelling of NA")
    group.add_argument(
        "--columns",
        dest="read_columns",
        type=lambda names: [name.strip() for name in names.split(",")],
        metavar="A,B",
        help="the column names, for a file with no header",
    )
