"""Every figure that a study calls for, in the paper's order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from statreport.paper.document import Figure
from statreport.paper.figures.boxes import box_figures
from statreport.paper.figures.coefficients import coefficient_figures
from statreport.paper.figures.components import scree_figures, validation_figures
from statreport.paper.figures.diagnostics import diagnostic_figures
from statreport.paper.figures.distributions import factor_figures, response_figures
from statreport.paper.figures.pairs import pair_figures
from statreport.paper.figures.paths import path_figures
from statreport.paper.figures.predictions import prediction_figures, roc_figures
from statreport.paper.figures.voice import Voice

if TYPE_CHECKING:
    from statreport.paper.naming import Naming
    from statreport.paper.wording import Wording
    from statreport.study.outcome import Study

_Maker = Callable[["Study", Voice], Iterator[Figure]]

_OF_DATA: tuple[_Maker, ...] = (factor_figures, response_figures, pair_figures, box_figures)
_OF_MODELS: tuple[_Maker, ...] = (
    path_figures,
    scree_figures,
    validation_figures,
    roc_figures,
    prediction_figures,
    coefficient_figures,
    diagnostic_figures,
)


def _made(makers: tuple[_Maker, ...], study: Study, voice: Voice) -> dict[str, Figure]:
    return {figure.key: figure for make in makers for figure in make(study, voice)}


def data_figures(study: Study, wording: Wording, naming: Naming) -> dict[str, Figure]:
    """These need no fits: a study with no models yet gives the same ones, so they can be drawn early."""
    return _made(_OF_DATA, study, Voice(wording, naming))


def model_figures(study: Study, wording: Wording, naming: Naming) -> dict[str, Figure]:
    return _made(_OF_MODELS, study, Voice(wording, naming))


def study_figures(study: Study, wording: Wording, naming: Naming) -> dict[str, Figure]:
    return data_figures(study, wording, naming) | model_figures(study, wording, naming)
