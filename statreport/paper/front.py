"""A paper's title, authors, abstract and keywords."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from statreport.paper.document import Author, Block, Front
from statreport.paper.outline import ABSTRACT, own_sections
from statreport.paper.sections import own_text
from statreport.paper.spacing import spaced
from statreport.study import config as keys
from statreport.study.config import in_language

if TYPE_CHECKING:
    from statreport.paper.facts.study import Facts
    from statreport.paper.naming import Naming
    from statreport.study.outcome import Study

_MOST_METHOD_KEYWORDS = 5


def authors(config: keys.Config) -> tuple[Author, ...]:
    def author(given: keys.Author) -> Author:
        places = given.affiliation if isinstance(given.affiliation, list) else [given.affiliation]
        affiliations = tuple(filter(None, (in_language(place, config.language) for place in places)))
        return Author(in_language(given.name, config.language), affiliations, given.email)

    return tuple(Author(given) if isinstance(given, str) else author(given) for given in config.authors)


def front_holds(study: Study) -> bool:
    """Whether the config's title, keywords and abstract are about the response that is modelled."""
    subject = study.project.config.paper.written_for
    return subject is None or subject.casefold() in map(str.casefold, study.description.responses)


def front(naming: Naming, facts: Facts, context: Mapping[str, Any]) -> Front:
    """What the config gives in one wording is for the paper's own language. A second gets generated text."""
    wording, config = naming.wording, naming.study.project.config
    responses = [naming.variable(response) for response in facts.responses]
    holds = front_holds(naming.study)
    title = _given(config.title, naming)
    if not config.title or not holds:
        title = wording.text("words.front.title", responses=responses)
    keywords = (_given(config.keywords, naming) if holds else None) or [
        *responses[:2],
        *(wording.text(f"words.models.{kind}.keyword") for kind in facts.kinds[: _MOST_METHOD_KEYWORDS + 1]),
        *([wording.text("words.front.cross_validation")] if facts.penalised or facts.reduced else []),
    ]
    return Front(
        language=wording.language,
        title=title or "",
        abstract_label=wording.text("words.sections.abstract"),
        abstract=_abstract(naming, context, holds),
        keywords_label=wording.text("words.sections.keywords"),
        keywords=tuple(keywords),
    )


def _given(setting: Any, naming: Naming) -> Any:
    language = naming.wording.language
    own = language == naming.study.project.config.language
    if isinstance(setting, dict):
        return setting.get(language) or (in_language(setting, language) if own else None)
    return setting if own else None


def _abstract(naming: Naming, context: Mapping[str, Any], holds: bool) -> tuple[Block, ...]:
    wording, project = naming.wording, naming.study.project
    section = own_sections(project).get(ABSTRACT)
    if holds and section and _given(section.file, naming):
        return own_text(ABSTRACT, section, wording, context, project)
    if holds and (text := _given(project.config.abstract, naming)):
        return wording.markdown(text, context, project.place("abstract"))
    return tuple(spaced(wording.template("abstract.md", context), wording))
