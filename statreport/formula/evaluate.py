"""Evaluates a parsed R expression on a table. Nothing here runs text as code."""

import numpy as np

from statreport.formula import bases, contrasts, factors, functions, splines
from statreport.formula.arguments import Arguments, Value, need_vector
from statreport.formula.operators import binary, unary
from statreport.formula.scope import Scope
from statreport.formula.syntax import Brackets, Call, Chain, Constant, Name, Node, Unary
from statreport.formula.values import Factor, Numbers, Vector

FUNCTIONS = {
    **functions.FUNCTIONS,
    **factors.FUNCTIONS,
    **contrasts.FUNCTIONS,
    **bases.FUNCTIONS,
    **splines.FUNCTIONS,
}


def evaluate(node: Node, scope: Scope) -> Vector:
    # R's arithmetic gives Inf and NaN without numpy's warnings.
    with np.errstate(all="ignore"):
        return _vector(node, scope)


def evaluate_variable(node: Node, scope: Scope) -> Vector:
    """A variable of the model, which has a value for each row."""
    scope.variable = node
    if isinstance(node, Name):
        value = scope.column(node)
    else:
        scope.reserve_columns(1, node.span)
        value = evaluate(node, scope)
    scope.variable = None
    if len(value) != scope.table.rows:
        raise node.span.error(
            f"this has {len(value):,} value{'' if len(value) == 1 else 's'}, "
            f"but the data has {scope.table.rows:,} rows"
        )
    return value


def _vector(node: Node, scope: Scope) -> Vector:
    return need_vector(_value(node, scope), node.span)


def _value(node: Node, scope: Scope) -> Value:
    match node:
        case Name():
            return scope.column(node)
        case Constant(value=None):
            return None
        case Constant(value=str(text)):
            return Factor(np.zeros(1, dtype=int), (text,), text=True)
        case Constant():
            return Numbers(np.array([node.value]), node.kind)
        case Brackets():
            return _value(node.inner, scope)
        case Unary():
            return unary(node.operator, _vector(node.operand, scope), node.operand.span)
        case Chain():
            left, span = _vector(node.operands[0], scope), node.operands[0].span
            for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                left = binary(operator, left, _vector(operand, scope), (span, operand.span), scope)
                span = span.to(operand.span)
            return left
        case Call():
            return FUNCTIONS[node.function](_arguments(node, scope))


def _arguments(call: Call, scope: Scope) -> Arguments:
    values = {
        name: _value(node, scope)
        for name, node in call.matched.items()
        if name != "contr" or isinstance(node, Call)
    }
    nodes = [argument.value for argument in call.dots if argument.value is not None]
    scope.reserve_columns(sum(isinstance(node, Call | Chain | Brackets) for node in nodes), call.span)
    return Arguments(call, scope, values, [(_vector(node, scope), node.span) for node in nodes])
