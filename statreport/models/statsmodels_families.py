"""statsmodels' families and links, loaded without scipy.stats until something uses it.

They import scipy.stats, which takes longer than all the fits of a small study, for distributions that no fit
here calls. So while they load, a stand-in takes its place, and passes every later use on to the real one.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_STATS = "scipy.stats"


class _DeferredStats(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(_STATS) is self:
            del sys.modules[_STATS]
        return getattr(import_module(_STATS), name)


class _DeferredNormal:
    """The one name that is read while loading, as the default argument of the probit link."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(_STATS).norm, name)


def _load() -> Any:
    stand_in = _DeferredStats(_STATS)
    vars(stand_in)["norm"] = _DeferredNormal()
    sys.modules.setdefault(_STATS, stand_in)
    try:
        return import_module("statsmodels.genmod.families")
    finally:
        del vars(stand_in)["norm"]
        if sys.modules.get(_STATS) is stand_in:
            del sys.modules[_STATS]


families = _load()
links = families.links
