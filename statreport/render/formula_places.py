"""Says where a formula stands when a renderer refuses it."""

from collections.abc import Callable
from functools import wraps

from statreport.errors import InputError
from statreport.paper.document import Document, Equation, Math
from statreport.paper.traversal import all_blocks, all_inlines
from statreport.render.studio import Studio

Render = Callable[[Document, Studio], dict[str, bytes]]


def placing_formulas(render: Render) -> Render:
    @wraps(render)
    def rendered(document: Document, charts: Studio) -> dict[str, bytes]:
        try:
            return render(document, charts)
        except InputError as error:
            raise _placed(error, document) from None

    return rendered


def _placed(error: InputError, document: Document) -> InputError:
    """Formulas are typeset by their text alone, often in another process, so the error's words identify one."""
    from statreport.render.mathml import bad_formula

    blocks = [*(block for front in document.fronts for block in front.abstract), *document.body]
    formulas = (
        part for part in (*all_blocks(blocks), *all_inlines(blocks)) if isinstance(part, Math | Equation)
    )
    for formula in formulas:
        if formula.where and str(error).startswith(str(bad_formula(formula.latex, ""))):
            return error.at(formula.where)
    return error
