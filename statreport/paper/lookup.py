"""What a template may see of the values that it is given, and what it is told of a name that is not there."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import jinja2
from jinja2.runtime import LoopContext, TemplateReference
from jinja2.utils import Namespace, missing

from statreport.errors import InputError, did_you_mean
from statreport.paper.allowance import METHODS

_LOOP = frozenset({"index", "index0", "revindex", "first", "last", "length", "previtem", "nextitem"})


class Unknown(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """May be asked `is defined` at any depth. Any other use is an error that offers the nearest name."""

    __slots__ = ()

    def _fail_with_undefined_error(self, *_: Any, **__: Any) -> NoReturn:
        raise UnknownName(self)

    __str__ = __iter__ = __len__ = __bool__ = __contains__ = __hash__ = _fail_with_undefined_error
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _fail_with_undefined_error
    __float__ = __int__ = __neg__ = __pos__ = __abs__ = _fail_with_undefined_error


class UnknownName(jinja2.UndefinedError):
    def __init__(self, unknown: Unknown) -> None:
        super().__init__("unknown name")
        self.unknown = unknown

    def explained(self, context: Iterable[str]) -> str:
        name, owner = self.unknown._undefined_name, self.unknown._undefined_obj
        if not isinstance(name, str | int):
            return self.unknown._undefined_hint or "unknown name"
        known = [str(key) for key in (context if owner is missing else _names(owner))]
        near = did_you_mean(str(name), known)
        if not near and 0 < len(known) <= 20:
            near = "\nThe names here are: " + ", ".join(known)
        elif "-" in near:
            near += ' Write a name with a hyphen in brackets, as in models["my-model"]'
        return f'unknown name "{name}"{near}'


def _names(owner: Any) -> Iterable[Any]:
    if isinstance(owner, Mapping):
        return owner
    if dataclasses.is_dataclass(owner):
        return [field.name for field in dataclasses.fields(owner)]
    return ()


def is_left_out(value: Any) -> bool:
    """Jinja gives a lenient Undefined for `a if b` with no else."""
    return type(value) is jinja2.Undefined


def called_method(owner: Any, name: str, *arguments: Any) -> Any:
    if isinstance(owner, Unknown):
        owner._fail_with_undefined_error()
    if name not in METHODS or not isinstance(owner, Mapping | str) or not hasattr(owner, name):
        raise InputError(f"a {type(owner).__name__} has no {name}()")
    result = getattr(owner, name)(*arguments)
    return list(result) if name in ("items", "keys", "values") else result


def looked_up(owner: Any, key: Any) -> Any:
    if isinstance(owner, Mapping):
        if key not in owner and isinstance(key, int | str):
            # JSON's keys are text, so `by_ncomp.2` must find "2".
            key = str(key) if isinstance(key, int) else int(key) if key.isdecimal() else key
        return owner.get(key, missing)
    if not isinstance(key, str):
        inside = isinstance(owner, str | list | tuple | range) and -len(owner) <= key < len(owner)
        return owner[key] if inside else missing
    if key.startswith("_"):
        return missing
    if isinstance(owner, TemplateReference):
        return owner[key]
    readable = (
        key in getattr(type(owner), "_fields", ())
        or (isinstance(owner, LoopContext) and key in _LOOP)
        or isinstance(owner, Namespace | jinja2.environment.TemplateModule)
        or (dataclasses.is_dataclass(owner) and not callable(getattr(type(owner), key, None)))
    )
    return getattr(owner, key, missing) if readable else missing
