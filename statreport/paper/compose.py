"""A Study to a Document."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from statreport.errors import InputError
from statreport.paper.document import Block, Document, Heading, Style
from statreport.paper.draft import Placement
from statreport.paper.exhibits import Exhibits
from statreport.paper.facts.study import study_facts
from statreport.paper.figures.catalogue import study_figures
from statreport.paper.front import authors, front, front_holds
from statreport.paper.naming import Naming
from statreport.paper.numbering import number_document
from statreport.paper.outline import outline
from statreport.paper.sections import write_sections
from statreport.paper.tables.catalogue import study_tables
from statreport.paper.terms import unknown_terms
from statreport.paper.traversal import all_blocks
from statreport.paper.vocabulary import template_context
from statreport.paper.wording import study_wording
from statreport.study.config import in_language

if TYPE_CHECKING:
    from statreport.parity.verdict import Reproduction
    from statreport.study.load import Project
    from statreport.study.outcome import Study


def compose(study: Study, results: Mapping[str, Any], reproduction: Reproduction | None = None) -> Document:
    project, config = study.project, study.project.config
    wording = study_wording(project)
    naming = Naming(study, wording)
    facts = study_facts(study, reproduction)
    tables = study_tables(naming, facts, reproduction)
    exhibits = Exhibits({**tables, **study_figures(study, wording, naming)}, project)
    if problems := [*exhibits.unknown_keys(), *unknown_terms(study)]:
        raise InputError("\n".join(f"{project.place(key)}: {complaint}" for key, complaint in problems))

    parts = outline(project, facts)
    sections = {f"sec-{part.name}" for part in parts if not part.muted}
    namings = [naming.speaking(speaker) for speaker in wording.languages]
    contexts = {
        one.wording.language: template_context(results, facts, one, exhibits, sections) for one in namings
    }
    body = write_sections(parts, wording, contexts[wording.language], exhibits, sections)
    fronts = tuple(front(one, facts, contexts[one.wording.language]) for one in namings)
    draft = Document(
        fronts=fronts,
        body=tuple(exhibits.in_order(_with_the_unplaced(body, exhibits))),
        authors=authors(config),
        date=config.date,
        running_title=(front_holds(study) and in_language(config.paper.running_title, config.language))
        or fronts[0].title,
        style=Style(config.paper.size, project.folder, wording.templates, _style_sheet(project)),
        words=wording.phrases("page"),
    )
    return number_document(
        draft, wording, exhibits.captioned(wording, contexts), config.paper.bibliography, exhibits.hidden
    )


def _with_the_unplaced(body: list[Block], exhibits: Exhibits) -> list[Block]:
    """What no template places, as when a study overrides one, goes just before the conclusion."""
    placed = {block.key for block in all_blocks(body) if isinstance(block, Placement)}
    rest = [Placement(key) for key in exhibits.made if key not in placed and key not in exhibits.hidden]
    end = next(
        (n for n, b in enumerate(body) if isinstance(b, Heading) and b.key == "sec-conclusion"), len(body)
    )
    return [*body[:end], *rest, *body[end:]]


def _style_sheet(project: Project) -> Path | None:
    name = project.config.paper.css
    try:
        if name and not project.resolve(name).is_file():
            raise InputError(f'no file "{name}" in the study\'s folder')
    except InputError as error:
        raise error.at(project.place("paper.css")) from None
    return project.resolve(name) if name else None
