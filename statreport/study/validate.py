"""A config's raw TOML to a Config, or one error that lists everything wrong with it."""

import datetime
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from statreport.errors import InputError, did_you_mean
from statreport.study.config import Config, Vcov
from statreport.study.plan import GROUPS

Key = tuple[str | int, ...]

_PENALISED = ("ridge", "lasso", "elastic-net")
_REGRESSION = ("lm", "glm", "glm.nb")
_METHODS_OF_KEY = {
    "family": ("glm", *_PENALISED),
    "weights": (*_REGRESSION, *_PENALISED),
    "alpha": ("elastic-net",),
    "nfolds": (*_PENALISED, "pls", "pcr"),
    **dict.fromkeys(("vcov", "step"), _REGRESSION),
    **dict.fromkeys(("lambda", "measure", "standardize", "penalty_factor", "thresh"), _PENALISED),
    **dict.fromkeys(("ncomp", "scale", "validation"), ("pls", "pcr")),
}
_ERRORS = ("classical", "HC0", "HC1", "HC2", "HC3")
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
}
_PATTERNS = {
    "vcov": '"classical", "HC0" to "HC3", or clusters such as "~firm"',
    "robust": '"HC0" to "HC3", or clusters such as "~firm"',
    "published": 'a number as printed, such as "4.52", "79.4%", "14,255" or "< 0.001"',
    "language": 'a language code such as "en" or "zh"',
}


def validate_config(raw: dict[str, Any], place: str) -> Config:
    problems: dict[Key, str] = {}
    tidy = _tidied(raw, Config, (), problems)
    problems |= dict(_misplaced(tidy))
    try:
        config = Config.model_validate(tidy)
    except ValidationError as error:
        for key, message in _refused(error, tidy):
            if not any(known[: len(key)] == key or key[: len(known)] == known for known in problems):
                problems[key] = message
    if problems:
        raise InputError("\n".join(f"{place}, {dotted(key)}: {text}" for key, text in problems.items()))
    return config


def dotted(key: Iterable[str | int]) -> str:
    """A key as it would be typed in TOML."""
    parts = (
        f"[{part + 1}]"
        if isinstance(part, int)
        else "." + (part if re.fullmatch(r"[\w-]+", part) else json.dumps(part, ensure_ascii=False))
        for part in key
    )
    return "".join(parts).removeprefix(".")


def respelt(name: str, known: Iterable[str]) -> str:
    """The known name that differs from this one only in case and separators, or else the name itself."""

    def folded(text: str) -> str:
        return re.sub(r"[-_. ]", "", unicodedata.normalize("NFKC", text)).casefold()

    return next((candidate for candidate in known if folded(candidate) == folded(name)), name)


def _alternatives(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [leaf for branch in get_args(annotation) for leaf in _alternatives(branch)]
    return [annotation]


def _tidied(value: Any, annotation: Any, key: Key, problems: dict[Key, str]) -> Any:
    """The value with keys and choices in their own spelling. Unknown keys and wrong kinds go to `problems`."""
    alternatives = _alternatives(annotation)
    choices = [
        choice for option in alternatives if get_origin(option) is Literal for choice in get_args(option)
    ]
    if isinstance(value, datetime.date):
        value = value.isoformat()
    if isinstance(value, str):
        if "\0" in value:
            problems[key] = "found a null character. Remove it"
        spelt = value.removeprefix("lambda.") if key[-1] == "lambda" else value
        known = _ERRORS if key[-1] in ("vcov", "robust") and annotation == Vcov | None else choices
        if respelt(spelt, known) in known:
            return respelt(spelt, known)
    for option in alternatives:
        origin = get_origin(option) or option
        if isinstance(value, dict) and isinstance(origin, type) and issubclass(origin, BaseModel):
            return _tidied_table(value, origin, key, problems)
        if isinstance(value, dict) and origin is dict:
            entries = _flattened(value) if key == ("published",) else value.items()
            return {
                name: _tidied(item, get_args(option)[1], (*key, name), problems) for name, item in entries
            }
        if isinstance(value, list) and origin is list:
            return [_tidied(item, get_args(option)[0], (*key, i), problems) for i, item in enumerate(value)]
        if type(value) is origin or (type(value) is int and origin is float):
            return value
    if type(value) is int and str in alternatives:
        return str(value)
    kinds = [f'"{choice}"' for choice in choices]
    kinds += [
        _KINDS.get(get_origin(option) or option, "a table of keys")
        for option in alternatives
        if get_origin(option) is not Literal and option is not type(None)
    ]
    found = "a table" if isinstance(value, dict) else json.dumps(value, ensure_ascii=False, default=str)
    nearest = did_you_mean(value, choices) if isinstance(value, str) else ""
    problems[key] = f"found {found}, but expected {' or '.join(dict.fromkeys(kinds))}{nearest}"
    return value


def _tidied_table(table: dict[str, Any], keys: type[BaseModel], key: Key, problems: dict[Key, str]) -> Any:
    fields = {field.alias or name: field.annotation for name, field in keys.model_fields.items()}
    tidy = {}
    for typed, value in table.items():
        name = respelt(typed, fields)
        if name in tidy:
            problems[(*key, typed)] = f'"{name}" is set twice'
        elif name in fields:
            tidy[name] = _tidied(value, fields[name], (*key, name), problems)
        elif name in Config.model_fields:
            problems[(*key, typed)] = "this key belongs at the top of the file, above the first [table]"
        else:
            nearest = did_you_mean(typed, fields) or f"\nThe keys here are: {', '.join(fields)}."
            problems[(*key, typed)] = f"unknown key{nearest}"
    return tidy


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    # A path typed without quotes reaches us as nested tables.
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _misplaced(config: dict[str, Any]) -> Iterator[tuple[Key, str]]:
    """Keys that are sound alone, but not beside the others."""
    models = config.get("models")
    models = models if isinstance(models, dict) else {}
    for name, model in models.items():
        if not isinstance(model, dict):
            continue
        if not name.strip():
            yield ("models", name), "a model needs a name, as in [models.linear]"
        if "method" not in model:
            whole = [other for other, keys in models.items() if isinstance(keys, dict) and "method" in keys]
            yield (
                ("models", name, "method"),
                f"missing. Give one of {', '.join(GROUPS)}{did_you_mean(name, whole)}",
            )
        if not model.get("formula") and not config.get("formula"):
            yield ("formula",), 'missing. Give one for all models, as in formula = "y ~ .", or one to each'
        method = model.get("method")
        for key, methods in _METHODS_OF_KEY.items():
            if key in model and isinstance(method, str) and method in GROUPS and method not in methods:
                yield ("models", name, key), f'"{method}" has no such setting; it is for {", ".join(methods)}'


def _refused(error: ValidationError, config: dict[str, Any]) -> Iterator[tuple[Key, str]]:
    """Missing keys and values out of range. Wrong kinds, which each branch of a union reports, are known."""
    for detail in error.errors():
        if detail["type"].endswith("_type") or detail["type"] == "literal_error":
            continue
        key: list[Any] = []
        value: Any = config
        location: tuple[Any, ...] = detail["loc"]
        for part in location:
            if (isinstance(value, dict) and part in value) or (
                isinstance(value, list) and isinstance(part, int)
            ):
                key.append(part)
                value = value[part]
        if detail["type"] == "missing":
            yield (*key, detail["loc"][-1]), "missing"
        elif detail["type"] == "string_pattern_mismatch":
            yield (
                tuple(key),
                f'found "{value}", but expected {_PATTERNS.get(str(key[0])) or _PATTERNS[str(key[-1])]}',
            )
        elif key == ["data", "train"]:
            yield (
                tuple(key),
                f'found {value}, but expected a share such as 0.75, or rows in quotes such as "1:100"',
            )
        else:
            rule = re.sub(r"^\w+ should", "it should", detail["msg"]).replace(" after validation", "")
            yield tuple(key), f"found {json.dumps(value, ensure_ascii=False)}, but {rule}"
