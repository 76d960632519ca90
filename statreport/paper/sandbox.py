"""Jinja for templates that may be a stranger's: they see plain data, run no code and cannot run away."""

import operator
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.filters import FILTERS
from jinja2.runtime import BlockReference, Context, LoopContext, Macro
from jinja2.sandbox import SandboxedEnvironment, safe_range
from jinja2.utils import Namespace, missing
from markupsafe import Markup

from statreport import templates as built_in
from statreport.errors import InputError, did_you_mean
from statreport.paper.allowance import ITEM, LARGEST_BITS, Allowance, Built, Metering
from statreport.paper.compiled_templates import compiled_once
from statreport.paper.confined import text_inside
from statreport.paper.lookup import Unknown, UnknownName, called_method, is_left_out, looked_up

BUILT_IN = Path(built_in.__file__).parent
LONGEST_SOURCE = 1_000_000
MOST_TOKENS = 100_000

# None of these can make much more than it is given.
_JINJA_FILTERS = (
    "abs capitalize count d default dictsort e escape first float int items last length list lower map max "
    "min reject rejectattr reverse safe select selectattr sort title unique upper"
)
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ARITHMETIC |= {"//": operator.floordiv, "%": operator.mod, "**": operator.pow}


def template_roots(relative: str, templates: Path | None) -> list[Path]:
    """Where templates of one kind are looked for: a study's own folder of them first."""
    return [root / relative for root in (templates, BUILT_IN) if root]


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        assert isinstance(self.environment, Sandbox)
        self.environment.rewrite(node, self.filename or "")
        super().visit_Template(node.set_environment(self.environment), frame)  # type: ignore[arg-type]


class Sandbox(SandboxedEnvironment):
    """Escapes what it interpolates as HTML. Templates are looked for in `roots`, in order."""

    code_generator_class = _Generator
    intercepted_binops = frozenset(_ARITHMETIC)
    # A page carries its fonts and pictures.
    longest = 64_000_000

    def __init__(self, roots: Sequence[Path], folder: Path | None = None, **options: Any) -> None:
        super().__init__(
            autoescape=True,
            undefined=Unknown,
            trim_blocks=True,
            lstrip_blocks=True,
            optimized=False,
            loader=jinja2.FunctionLoader(self._source),
            finalize=jinja2.pass_context(lambda _, value: self.shown(value)),
            **options,
        )
        self.roots, self.folder = roots, folder
        self.allowance = Allowance(self.longest)
        self._depth = 0
        self.globals = {"range": safe_range, "namespace": Namespace}
        self.tests = {name: self._metered(test) for name, test in self.tests.items()}
        self.filters = {}
        self.add_filters({name: FILTERS[name] for name in _JINJA_FILTERS.split()})
        self.add_filters(
            {"join": self._join, "replace": self._replace, "_method": called_method, "_built": Built}
        )
        self.add_filters({"_weigh": lambda value: value, "_step": bool, "trim": lambda text: text.strip()})
        self.add_filters({"string": lambda value: self.joined([value]), "sum": self._sum})
        self.add_filters({"round": lambda value, digits=0: round(value, max(-20, min(digits, 20)))})

    def fill(self, name: str, context: Mapping[str, Any]) -> str:
        path = self.find(name)
        with self.running(self._named(path)[1] if path else name, context):
            return self.get_template(name).render(context)

    def find(self, name: str) -> Path | None:
        parts = name.replace("\\", "/").split("/")
        if ".." in parts or not parts[0] or ":" in name:
            raise InputError(f'"{name}": a template is named by its path within the folder of templates')
        return next((path for root in self.roots if (path := root.joinpath(*parts)).exists()), None)

    def read(self, path: Path) -> tuple[str, str]:
        """A template's text, and what an error calls its file."""
        folder, name = self._named(path)
        return text_inside(folder, name) if folder else path.read_text("utf-8"), name

    def _named(self, path: Path) -> tuple[Path | None, str]:
        """The folder that a template may not leave (none for a built-in one), and its name there."""
        if path.is_relative_to(BUILT_IN):
            return None, path.relative_to(BUILT_IN.parent).as_posix()
        folder = self.folder or next(root for root in self.roots if path.is_relative_to(root))
        return folder, path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)

    def _source(self, name: str) -> tuple[str, str, None] | None:
        path = self.find(name)
        return (*self.read(path), None) if path else None

    @contextmanager
    def running(self, place: str, context: Mapping[str, Any], *, lines: bool = True) -> Iterator[None]:
        """Gives what runs inside a fresh allowance, and turns its failures into errors with file and line."""
        if not self._depth:
            self.allowance = Allowance(self.longest)
        self._depth += 1
        try:
            yield
        except Exception as error:
            line = None
            for frame, number in traceback.walk_tb(error.__traceback__):
                if "__jinja_exception__" in frame.f_globals:
                    place, line = frame.f_code.co_filename, number
            if isinstance(error, InputError) and line is None and str(error).startswith(place):
                raise
            where = f"{place}, line {line}" if line and (lines or line > 1) else place
            raise InputError(f"{where}: {self._explained(error, context)}") from error
        finally:
            self._depth -= 1

    def _explained(self, error: Exception, context: Mapping[str, Any]) -> str:
        if isinstance(error, UnknownName):
            return error.explained([*context, *self.globals])
        if isinstance(error, jinja2.TemplateNotFound):
            known = (path.name for root in self.roots for path in root.glob("*.*"))
            return f'no template "{error.name}"{did_you_mean(str(error.name), known)}'
        if isinstance(error, RecursionError | SyntaxError | MemoryError):
            return "this template is nested too deeply, or calls itself without end"
        message = str(getattr(error, "message", error))
        if message.startswith("No filter named"):
            return message + did_you_mean(message.split("'")[1], self.filters)
        return message

    def compile(self, source: Any, name: Any = None, filename: Any = None, *_: Any, **__: Any) -> Any:
        def afresh() -> CodeType:
            if len(source) > LONGEST_SOURCE or _too_many_tokens(self, source):
                raise InputError(f"{filename}: too long for one file. Split it into several")
            return SandboxedEnvironment.compile(self, source, name, filename)

        return compiled_once(self, source, filename or "", afresh)

    def rewrite(self, template: nodes.Template, filename: str) -> None:
        Metering().visit(template)

    def add_filters(self, filters: Mapping[str, Callable[..., Any]]) -> None:
        for name, function in filters.items():
            # Jinja runs a filter while it compiles, unless the filter asks for the context.
            self.filters[name] = jinja2.pass_context(self._metered(_taking_context(function)))

    def _metered(self, function: Any) -> Callable[..., Any]:
        def metered(*arguments: Any, **options: Any) -> Any:
            return self.allowance.weigh(function(*arguments, **options))

        if hasattr(function, "jinja_pass_arg"):
            metered.jinja_pass_arg = function.jinja_pass_arg  # type: ignore[attr-defined]
        return metered

    def shown(self, value: Any) -> Any:
        """What `{{ value }}` writes."""
        if is_left_out(value):
            return ""
        if not isinstance(value, str | int | float | Unknown | None):
            raise InputError(f"a {type(value).__name__} cannot be written as text")
        self.allowance.spend(len(str(value)))
        return value

    def joined(self, pieces: Iterable[Any]) -> str:
        pieces = [self.shown(piece) for piece in pieces]
        self.allowance.spend(sum(len(str(piece)) for piece in pieces))
        if any(isinstance(piece, Markup) for piece in pieces):
            return Markup().join(pieces)
        return "".join(map(str, pieces))

    def concat(self, pieces: Iterable[str]) -> str:
        kept, size = [], 0
        for piece in pieces:
            kept.append(piece)
            size += len(piece) + 1
            if size > self.longest:
                break
        self.allowance.spend(size)
        return "".join(kept)

    def join_path(self, template: str, parent: str) -> str:
        self.allowance.step()
        return template

    def getitem(self, owner: Any, key: Any) -> Any:
        self.allowance.step()
        if isinstance(owner, Unknown):
            return owner
        if isinstance(key, Unknown):
            return key
        value = looked_up(owner, key)
        return self.undefined(obj=owner, name=key) if value is missing else value

    getattr = getitem  # type: ignore[assignment]

    def call(self, context: Context, function: Any, /, *arguments: Any, **options: Any) -> Any:
        self.allowance.step()
        if isinstance(function, Unknown):
            function._fail_with_undefined_error()
        # A template reaches no attribute, so the only functions that it holds are those it was handed.
        callable_ = FunctionType | MethodType | Macro | LoopContext | BlockReference
        if not (isinstance(function, callable_) or function is Namespace):
            raise InputError(f"a {type(function).__name__} cannot be called")
        return context.call(function, *arguments, **options)

    def call_binop(self, context: Context, symbol: str, left: Any, right: Any) -> Any:
        for side in (left, right):
            if isinstance(side, Unknown):
                side._fail_with_undefined_error()
        if symbol == "+" and isinstance(left, str) and isinstance(right, str):
            return self.joined([left, right])
        if symbol == "%" and isinstance(left, str):
            raise InputError("text cannot be formatted with %. Use a filter, as in {{ x | decimals(2) }}")
        if symbol == "*":
            for repeated, times in ((left, right), (right, left)):
                if isinstance(repeated, str | list | tuple):
                    self.allowance.spend(ITEM * len(repeated) * max(operator.index(times), 0))
        if symbol == "**" and abs(right) > LARGEST_BITS:
            raise InputError("this number is too large")
        return self.allowance.weigh(_ARITHMETIC[symbol](left, right))

    def _join(self, items: Iterable[Any], separator: str = "", attribute: str | None = None) -> str:
        parts = [self.getitem(item, attribute) if attribute else item for item in items]
        return self.joined([piece for part in parts for piece in (separator, part)][1:])

    def _sum(self, items: Iterable[Any], attribute: str | None = None) -> Any:
        return sum(self.getitem(item, attribute) if attribute else item for item in items)

    def _replace(self, text: str, old: str, new: str) -> str:
        return self._join(text.split(old), new)


def _too_many_tokens(sandbox: Sandbox, source: str) -> bool:
    return len(source) > MOST_TOKENS and any(n > MOST_TOKENS for n, _ in enumerate(sandbox.lex(source)))


def _taking_context(function: Callable[..., Any]) -> Callable[..., Any]:
    wanted = getattr(getattr(function, "jinja_pass_arg", None), "name", None)
    if wanted is None:
        return lambda _, *arguments, **options: function(*arguments, **options)
    first = {"context": lambda c: c, "eval_context": lambda c: c.eval_ctx}.get(
        wanted, lambda c: c.environment
    )
    return lambda context, *arguments, **options: function(first(context), *arguments, **options)
