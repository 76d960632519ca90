"""A Study to summaries.txt: what R prints for each model."""

import warnings

from statreport.errors import RWarning
from statreport.study.outcome import FittedModel, Study


def summaries_text(study: Study) -> str:
    # A model under robust errors is the same fit, whose summary R prints with the classical ones.
    refits = [model for model in study.companions.values() if model.plan.purpose != "robust"]
    parts = {model.name: _summary(model) for model in (*study.models.values(), *refits)}
    if study.principal:
        rows = "all rows" if study.principal.rows == "all" else "the training rows"
        parts[f"principal components of {rows}"] = study.principal.fit.summary()
    return "\n".join(f"== {title} ==\n\n{text.strip(chr(10))}\n" for title, text in parts.items())


def _summary(model: FittedModel) -> str:
    with warnings.catch_warnings(record=True, action="always", category=RWarning) as raised:
        text = str(model.fit.summary(s=model.penalty.value) if model.penalty else model.fit.summary())
    if vcov := model.plan.settings.vcov:
        text += f"\nThese are the classical standard errors. The paper shows those of vcov = {vcov!r}.\n"
    cautions = dict.fromkeys((*model.fit.warnings, *(str(warning.message) for warning in raised or ())))
    return text + "".join(f"\nWarning: {caution}" for caution in cautions)
