"""What variables, terms and models are called in one language: in tables, prose and figures alike."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from statreport.study.config import Variable, in_language

if TYPE_CHECKING:
    from statreport.paper.wording import Wording
    from statreport.study.outcome import FittedModel, Study
    from statreport.study.plan import ModelPlan

INTERCEPT = "(Intercept)"


def model_kind(plan: ModelPlan, family: str = "", link: str = "") -> str:
    """The entry of words.toml that names a model of this method and family."""
    if plan.method != "glm":
        return {"glm.nb": "negative_binomial", "elastic-net": "elastic_net"}.get(plan.method, plan.method)
    if family == "binomial":
        return {"logit": "logistic", "probit": "probit"}.get(link, "binomial")
    if family == "gaussian":
        return "lm" if link == "identity" else "glm"
    return family.replace(".", "_").lower() if family not in ("", "quasi") else "glm"


class Naming:
    """Every name comes back as plain text. Whatever has no label keeps the name that R gives it."""

    def __init__(self, study: Study, wording: Wording) -> None:
        self.study = study
        self.wording = wording
        self._config = study.project.config
        self._others: dict[str, Naming] = {wording.language: self}
        self._models: dict[tuple[str, str], str] = {}

    def speaking(self, wording: Wording) -> Naming:
        """The names in another language, for the second caption of a bilingual paper."""
        if wording.language not in self._others:
            self._others[wording.language] = Naming(self.study, wording)
        return self._others[wording.language]

    def variable(self, name: str) -> str:
        """A column of the data, or a response such as log(y), which stays as it is unless labelled."""
        column = name.strip("`")
        return (
            self._text(self._settings(column).label)
            or self._text(self._config.paper.labels.get(column, ""))
            or self._short_file_label(column)
            or (column if column in self.study.data.frame.columns else name)
        )

    def unit(self, name: str) -> str:
        return self._text(self._settings(name.strip("`")).unit)

    def description(self, name: str) -> str:
        return self._text(self._settings(name).description) or (
            "" if self._short_file_label(name) else self.study.data.labels.get(name, "")
        )

    def axis(self, name: str) -> str:
        """A variable with its unit, if it has one."""
        label, unit = self.variable(name), self.unit(name)
        return self.wording.text("words.names.with_unit", label=label, unit=unit) if unit else label

    def term(self, name: str, in_prose: bool = False) -> str:
        """A column of a design matrix, such as SexI, or a term of a formula, such as Sex:Shell.

        Tables keep R's names for a referee to look up, but a sentence cannot carry one like regionnorth.
        """
        if label := self._text(self._config.paper.labels.get(name, "")):
            return label
        if name == INTERCEPT:
            return self.wording.text("words.names.intercept")
        parts = self._parts.get(name, ((name, ""),))
        labelled = any(
            self.variable(variable) not in (variable, variable.strip("`")) for variable, _ in parts
        )
        if not labelled and not (in_prose and any(self._runs_on(*part) for part in parts)):
            return name.replace("`", "")
        return " × ".join(
            self.wording.text("words.names.level", variable=self.variable(variable), level=level)
            if level
            else self.variable(variable)
            for variable, level in parts
        )

    def model(self, name: str) -> str:
        """The short name that heads a column or labels a curve: "Linear", "LASSO"."""
        return self._model(name, "short")

    def model_phrase(self, name: str) -> str:
        """The name inside a sentence: "linear regression", "the LASSO"."""
        return self._model(name, "phrase")

    def model_title(self, name: str) -> str:
        """The name as a heading: "Linear regression"."""
        return self._model(name, "title")

    def part(self, name: str) -> str:
        """A model, or another part of the study that is compared with R."""
        if name in self._fitted:
            return self.model(name)
        return self.wording.text(key) if self.wording.has(key := f"tables.parts.{name}") else name

    def has_own_name(self, name: str) -> bool:
        """It has a label, or shares its method with another model, and so is not named for that method."""
        plan = (self._fitted.get(name) or self.study.skipped[name]).plan
        return bool(plan.settings.label) or self._kinds[self.kind(name)] > 1

    def kind(self, name: str) -> str:
        if name in self.study.skipped:
            return model_kind(self.study.skipped[name].plan)
        model = self._fitted[name]
        return model_kind(model.plan, model.family, model.link)

    def _model(self, name: str, form: str) -> str:
        if (name, form) not in self._models:
            self._models[name, form] = self._name_model(name, form)
        return self._models[name, form]

    def _name_model(self, name: str, form: str) -> str:
        plan = (self._fitted.get(name) or self.study.skipped[name]).plan
        if plan.companion_of:
            key = f"words.companions.{plan.purpose}.{'short' if form == 'short' else 'phrase'}"
            return self.wording.text(
                key,
                model=self._model(plan.companion_of, form),
                vcov=plan.settings.vcov or "",
                criterion=plan.settings.step or "",
            )
        if self.has_own_name(name):
            return self.wording.text(
                f"words.names.labelled.{form}", label=self._text(plan.settings.label) or name
            )
        return self.wording.text(f"words.models.{self.kind(name)}.{form}")

    def _runs_on(self, variable: str, level: str) -> bool:
        return bool(level) and not variable.endswith(")") and self._has_wordy_levels

    @cached_property
    def _has_wordy_levels(self) -> bool:
        """Only a short code in capitals, as in SexM, stands out. A paper writes all its levels alike."""
        return any(
            level
            and not variable.endswith(")")
            and not (level.isalnum() and level.isupper() and len(level) <= 2)
            for parts in self._parts.values()
            for variable, level in parts
        )

    def _settings(self, column: str) -> Variable:
        return self._variables.get(column) or self._variables.get(column.casefold()) or _UNSET

    def _text(self, text: str | dict[str, str]) -> str:
        return in_language(text, self.wording.language)

    def _short_file_label(self, column: str) -> str:
        # Survey files often label a variable with its whole question, which describes it but cannot name it.
        label = self.study.data.labels.get(column, "")
        return label if len(label) <= 40 and self._file_labels[label] == 1 else ""

    @cached_property
    def _file_labels(self) -> Counter[str]:
        return Counter(self.study.data.labels.values())

    @cached_property
    def _variables(self) -> dict[str, Variable]:
        columns = self.study.data.frame.columns
        return {
            name if name in columns else name.casefold(): settings
            for name, settings in self._config.variables.items()
        }

    @cached_property
    def _fitted(self) -> dict[str, FittedModel]:
        return {**self.study.models, **self.study.companions}

    @cached_property
    def _kinds(self) -> Counter[str]:
        return Counter(self.kind(name) for name in [*self.study.models, *self.study.skipped])

    @cached_property
    def _parts(self) -> dict[str, tuple[tuple[str, str], ...]]:
        parts: dict[str, tuple[tuple[str, str], ...]] = {}
        for design in {id(model.fit.design): model.fit.design for model in self._fitted.values()}.values():
            for column, term, pairs in zip(
                design.columns, design.assign, design.spec.column_parts, strict=True
            ):
                parts[column] = tuple(pairs)
                if term:
                    parts.setdefault(design.term_labels[term - 1], tuple((name, "") for name, _ in pairs))
        return parts


_UNSET = Variable()
