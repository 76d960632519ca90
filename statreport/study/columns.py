"""The columns that a config names, matched to those of the data file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from statreport.errors import InputError, did_you_mean
from statreport.formula.parser import parse_expression
from statreport.formula.rename import match_columns
from statreport.formula.terms import columns_read, columns_used
from statreport.study.load import Project
from statreport.study.validate import dotted


def match_project(project: Project, columns: Sequence[str]) -> tuple[Project, list[str]]:
    """The project with every column spelt as in the file, and the columns that it reads.

    One error lists all that cannot be matched.
    """
    config = project.config
    used: set[str] = set()
    problems: list[str] = []

    def matched(match: Callable[[str], str], text: Any, *key: str) -> Any:
        if not isinstance(text, str):
            return text
        try:
            return match(text)
        except InputError as error:
            problems.append(str(error.at(project.place(dotted(key)))))
            return text

    def formula(text: str) -> str:
        text = match_columns(text, columns)
        used.update(columns_used(text, columns))
        return text

    def expression(text: str) -> str:
        text = match_columns(text, columns)
        used.update(columns_read([parse_expression(text)], columns))
        return text

    def known(name: str) -> str:
        fits = [name] if name in columns else [c for c in columns if c.casefold() == name.casefold()]
        if len(fits) != 1:
            raise InputError(f'no column "{name}" in {project.data_file.name}{did_you_mean(name, columns)}')
        return fits[0]

    def column(name: str) -> str:
        used.add(name := known(name))
        return name

    def weights(text: str) -> str:
        return column(text) if text.casefold() in map(str.casefold, columns) else expression(text)

    def vcov(text: str) -> str:
        return formula(text) if "~" in text else text

    shared = any(model.formula is None for model in config.models.values())
    changes = {
        "formula": matched(formula, config.formula, "formula") if shared else config.formula,
        "vcov": matched(vcov, config.vcov, "vcov"),
        "data": config.data.model_copy(
            update={"train": matched(expression, config.data.train, "data", "train")}
        ),
        "variables": {matched(known, name, "variables", name): v for name, v in config.variables.items()},
        "models": {
            name: model.model_copy(
                update={
                    key: matched(match, getattr(model, key), "models", name, key)
                    for key, match in {"formula": formula, "weights": weights, "vcov": vcov}.items()
                }
            )
            for name, model in config.models.items()
        },
        "extras": config.extras.model_copy(
            update={
                key: matched(match, getattr(config.extras, key), "extras", key)
                for key, match in {"by": column, "robust": vcov}.items()
            }
        ),
    }
    if problems:
        raise InputError("\n".join(problems))
    return replace(project, config=config.model_copy(update=changes)), [c for c in columns if c in used]
