"""Regression papers whose every number is the one R gives."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, so that the command line starts without numpy.
_HOMES = {
    "InputError": "errors",
    "RWarning": "errors",
    "read_data": "data.read",
    "lm": "models.lm",
    "glm": "models.glm",
    "glm_nb": "models.glm_nb",
    "step": "models.step",
    "anova": "models.anova",
    "glmnet": "models.glmnet",
    "cv_glmnet": "models.cv_glmnet",
    "plsr": "models.mvr",
    "pcr": "models.mvr",
    "prcomp": "models.prcomp",
    "check": "parity.check",
    "export_r": "parity.export",
    "regression_table": "output.regression_table",
    "build": "output.build",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'statreport' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"statreport.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
