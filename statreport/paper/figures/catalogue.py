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

_MAKERS: tuple[_Maker, ...] = (
    factor_figures,
    response_figures,
    pair_figures,
    box_figures,
    path_figures,
    scree_figures,
    validation_figures,
    roc_figures,
    prediction_figures,
    coefficient_figures,
    diagnostic_figures,
)


def study_figures(study: Study, wording: Wording, naming: Naming) -> dict[str, Figure]:
    voice = Voice(wording, naming)
    return {figure.key: figure for make in _MAKERS for figure in make(study, voice)}
