"""The columns that a config names, matched to those of the data file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from statreport.errors import InputError, did_you_mean
from statreport.formula.rename import ColumnMatcher
from statreport.study.load import Project
from statreport.study.validate import dotted


def match_project(project: Project, columns: Sequence[str]) -> tuple[Project, list[str]]:
    """The project with every column spelt as in the file, and the columns that it reads.

    One error lists all that cannot be matched.
    """
    config = project.config
    matcher = ColumnMatcher(columns)
    formula, weights = matcher.formula, matcher.column_or_expression
    problems: list[str] = []

    def matched(match: Callable[[str], str], text: Any, *key: str) -> Any:
        if not isinstance(text, str):
            return text
        try:
            return match(text)
        except InputError as error:
            problems.append(str(error.at(project.place(dotted(key)))))
            return text

    def known(name: str) -> str:
        fits = matcher.fitting(name)
        if len(fits) != 1:
            raise InputError(f'no column "{name}" in {project.data_file.name}{did_you_mean(name, columns)}')
        return fits[0]

    def column(name: str) -> str:
        matcher.used.add(name := known(name))
        return name

    def vcov(text: str) -> str:
        return formula(text) if "~" in text else text

    described: set[str] = set()

    def variable(name: str) -> str:
        if (name := known(name)) in described:
            raise InputError(f'the column "{name}" has two tables under [variables]. Merge them')
        described.add(name)
        return name

    shared = any(model.formula is None for model in config.models.values())
    changes = {
        "formula": matched(formula, config.formula, "formula") if shared else config.formula,
        "vcov": matched(vcov, config.vcov, "vcov"),
        "data": config.data.model_copy(
            update={"train": matched(matcher.expression, config.data.train, "data", "train")}
        ),
        "variables": {matched(variable, name, "variables", name): v for name, v in config.variables.items()},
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
    return replace(project, config=config.model_copy(update=changes)), matcher.needed
