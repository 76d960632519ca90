"""Which sections a paper has, and in what order: those that its study calls for, and the author's own."""

from __future__ import annotations

from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING

from statreport.errors import InputError, did_you_mean
from statreport.study.config import Section

if TYPE_CHECKING:
    from statreport.paper.facts.study import Facts
    from statreport.study.load import Project

ABSTRACT = "abstract"
_ANALYSIS = ("data", "description", "regression", "reduction", "comparison")


@dataclass(frozen=True)
class Part:
    name: str
    level: int = 1
    appendix: bool = False
    built_in: bool = False
    """The study calls for the built-in section of this name."""
    own: Section | None = None
    muted: bool = False
    """Stands within a section that the author replaced, and so gives only its tables and figures."""


def own_sections(project: Project) -> dict[str, Section]:
    return {
        name: Section(file=given) if isinstance(given, str) else given
        for name, given in project.config.sections.items()
    }


def outline(project: Project, facts: Facts) -> list[Part]:
    checks = Part("checks", 1, appendix=True) if facts.checks.in_appendix else Part("checks", 2)
    parts = [Part("introduction"), Part("methods"), Part("analysis"), *(Part(name, 2) for name in _ANALYSIS)]
    parts += [Part("conclusion"), checks] if checks.appendix else [checks, Part("conclusion")]
    parts.append(Part("reproducibility", appendix=True))
    needed = {
        "regression": facts.full,
        "reduction": facts.reduced,
        "checks": project.config.extras != type(project.config.extras)(appendix=checks.appendix),
        "reproducibility": facts.reproduction,
    }
    own = {name: section for name, section in own_sections(project).items() if name != ABSTRACT}
    parts = [
        replace(
            part,
            built_in=bool(needed.get(part.name, True)),
            own=own.get(part.name),
            muted=part.level == 2 and "analysis" in own and part.name not in own,
        )
        for part in parts
    ]
    parts = _with_new(parts, own, project)
    return [part for part in parts if part.built_in or part.own]


def _check_name(name: str, section: Section, standard: list[str], project: Project) -> None:
    place = project.place(f"sections.{name}")
    if name in standard:
        if section.after:
            raise InputError(
                f'{place}: a built-in section keeps its place. Remove "after", or rename the section'
            )
    # A slip of the pen would otherwise add a second introduction.
    elif not section.after and (near := get_close_matches(name.lower(), [*standard, ABSTRACT], 1, 0.85)):
        raise InputError(
            f'{place}: no built-in section has this name\nDid you mean "{near[0]}"?\n'
            f'To add a new section, say which it follows: {name} = {{ file = "...", after = "conclusion" }}'
        )


def _with_new(parts: list[Part], own: dict[str, Section], project: Project) -> list[Part]:
    """A new section goes before the conclusion, or after the one that it names and at the same level."""
    standard = [part.name for part in parts]
    for name, section in own.items():
        _check_name(name, section, standard, project)
    waiting = [name for name in own if name not in standard]
    last_after: dict[str, str] = {}
    while waiting:
        names = [part.name for part in parts]
        # A section may follow another new one that the config lists later.
        name = min(waiting, key=lambda name: own[name].after not in (None, "", *names))
        waiting.remove(name)
        after = own[name].after
        if not after:
            parts.insert(names.index("conclusion"), Part(name, own=own[name]))
            continue
        if after not in names:
            hint = did_you_mean(after, names) or f"\nThe sections are: {', '.join(names)}"
            raise InputError(
                f'{project.place(f"sections.{name}.after")}: no section "{after}" to follow{hint}'
            )
        anchor = parts[names.index(after)]
        position = names.index(last_after.get(after, after)) + 1
        while position < len(parts) and parts[position].level > anchor.level:
            position += 1
        last_after[after] = name
        parts.insert(position, Part(name, anchor.level, anchor.appendix, own=own[name]))
    return parts
