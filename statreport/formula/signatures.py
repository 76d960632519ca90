"""The functions that a formula may call, and R's rule for matching arguments to their parameters.

The parser builds no call that is not listed here, so a tree written back as R source is safe to run.
"""

from statreport.errors import did_you_mean
from statreport.formula.syntax import Argument, Call, Constant, Name, Node, Span

# A parameter that ends in "!" has no default.
_PARAMETERS = {
    "I log2 log10 log1p exp sqrt abs sin cos floor ceiling is.na as.numeric as.integer as.factor": "x!",
    "log": "x! base",
    "round": "x! digits",
    "pmin pmax min max": "... na.rm",
    "mean": "x! trim na.rm",
    "median sd": "x! na.rm",
    "ifelse": "test! yes! no!",
    "c cbind": "...",
    "offset": "object!",
    "scale": "x! center scale",
    "poly": "x! ... degree raw simple",
    "ns": "x! df knots intercept Boundary.knots",
    "bs": "x! df knots degree intercept Boundary.knots warn.outside",
    "factor": "x! levels labels exclude ordered nmax",
    "ordered": "x! levels labels exclude nmax",
    "relevel": "x! ref!",
    "cut": "x! breaks! labels include.lowest right dig.lab ordered_result",
    "interaction": "... drop sep lex.order",
    "C": "object! contr how.many base",
    "contr.treatment": "n! base",
    "contr.sum contr.helmert": "n!",
    "contr.poly": "n! scores",
}
SIGNATURES = {name: listed.split() for names, listed in _PARAMETERS.items() for name in names.split()}
CONTRASTS = ("treatment", "sum", "helmert", "poly")
_NAMED_DOTS = ("c", "cbind", "interaction")


def check_function(function: str, prefix: str, span: Span) -> None:
    if function not in SIGNATURES:
        raise span.error(
            f'no function "{function}" in formulas',
            f"{did_you_mean(function, SIGNATURES)}\nThe functions are: "
            f"{', '.join(sorted(SIGNATURES, key=str.casefold))}.",
        )
    if prefix and (prefix != "splines" or function not in ("ns", "bs")):
        raise span.error("only splines::ns and splines::bs take a prefix", f"Write {function}(...).")


def match_call(span: Span, function: str, prefix: str, arguments: list[Argument]) -> Call:
    """R matches exact names, then partial names, then positions; after `...` only exact names count."""
    parameters = [parameter.rstrip("!") for parameter in SIGNATURES[function]]
    has_dots = "..." in parameters
    leading = parameters[: parameters.index("...")] if has_dots else parameters
    exact = {argument.name for argument in arguments}
    given: dict[str, Argument] = {}
    unmatched = []
    for argument in arguments:
        name = argument.name
        if name is not None and (name not in parameters or name == "..."):
            fits = [
                parameter for parameter in leading if parameter.startswith(name) and parameter not in exact
            ]
            if len(fits) > 1:
                raise argument.span.error(f'"{name}" could be {" or ".join(fits)}', "Write the name in full.")
            if not fits and function not in _NAMED_DOTS:
                raise argument.span.error(
                    f'{function}() has no argument "{name}"',
                    f"{did_you_mean(name, parameters)}\nIts arguments are: {', '.join(parameters)}.",
                )
            name = fits[0] if fits else None
        if name is None:
            unmatched.append(argument)
        elif given.setdefault(name, argument) is not argument:
            raise argument.span.error(f'"{name}" is given twice')
    free = [parameter for parameter in leading if parameter not in given]
    given.update(zip(free, unmatched, strict=False))
    dots = tuple(unmatched[len(free) :])
    for argument in dots:
        if not has_dots:
            raise argument.span.error(f"{function}() takes no more than: {', '.join(parameters)}")
        if argument.value is None:
            raise argument.span.error("an argument is missing here")
    matched = {name: argument.value for name, argument in given.items() if argument.value is not None}
    for parameter in SIGNATURES[function]:
        if parameter.endswith("!") and parameter[:-1] not in matched:
            raise span.error(f'{function}() needs its argument "{parameter[:-1]}"')
    if parameters[0] == "..." and not dots:
        raise span.error(f"{function}() needs at least one value")
    contrast = matched.get("contr")
    if contrast and not (isinstance(contrast, Call) and contrast.function.startswith("contr.")):
        contrast_name(contrast)
    return Call(span, function, prefix, tuple(arguments), matched, dots)


def contrast_name(node: Node) -> str:
    """Which contrast the second argument of C() names. R would call any function named there."""
    written = node.name if isinstance(node, Name) else node.value if isinstance(node, Constant) else ""
    for name in CONTRASTS:
        if written == f"contr.{name}" or (written == name and isinstance(node, Name)):
            return name
    known = [f"contr.{name}" for name in CONTRASTS]
    raise node.span.error(
        "this is not a contrast",
        f"{did_you_mean(str(written), known)}\nThe contrasts are: {', '.join(known)}.",
    )
