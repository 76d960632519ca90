"""A report.toml on disk, with the command line's overrides, to a Project."""

import os
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from statreport.errors import InputError
from statreport.study.config import Config
from statreport.study.validate import dotted, respelt, validate_config

CONFIG_NAME = "report.toml"


@dataclass(frozen=True)
class Project:
    config: Config
    file: Path
    overrides: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def name(self) -> str:
        return self.folder.name if self.file.name == CONFIG_NAME else self.file.stem

    @property
    def data_file(self) -> Path:
        """Data, unlike text, may lie outside the study's folder."""
        path = Path(self.config.data.path.replace("\\", "/"))
        return self.folder / (path.expanduser() if path.parts[:1] == ("~",) else path)

    @property
    def fixture_file(self) -> Path | None:
        fixture = self.config.check.fixture
        return self.folder / fixture.replace("\\", "/") if fixture else None

    def place(self, key: str) -> str:
        """How an error names a key of this config."""
        return f"{self.file.name}, {key}"

    @contextmanager
    def at(self, *key: str) -> Iterator[None]:
        """Puts a key of this config in front of any error raised within."""
        try:
            yield
        except InputError as error:
            raise error.at(self.place(dotted(key))) from None

    def resolve(self, relative: str) -> Path:
        """A path that the study names, which must not lead out of its folder."""
        path = (self.folder / relative.replace("\\", "/")).resolve()
        if not path.is_relative_to(self.folder):
            raise InputError(f'"{relative}" lies outside the study\'s folder. Copy it into {self.folder}')
        return path


def config_file(path: str | os.PathLike[str]) -> Path:
    file = Path(path) / CONFIG_NAME if Path(path).is_dir() else Path(path)
    if not file.is_file():
        raise InputError(
            f"{file}: no such config file\nStart a study with: statreport init DIR --data FILE --response COLUMN"
        )
    return file.parent.resolve() / file.name


def load_project(path: str | os.PathLike[str], overrides: Iterable[str] = ()) -> Project:
    """Read a config. Each override is `dotted.key=value`, as `--set` takes it."""
    file = config_file(path)
    try:
        raw = tomllib.loads(file.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{file.name}: a config must be text saved as UTF-8, and this file is not") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file.name}: not valid TOML: {error}") from None
    overrides = (overrides,) if isinstance(overrides, str) else tuple(overrides)
    for override in overrides:
        _apply(override, raw)
    return Project(validate_config(raw, file.name), file, overrides)


def _apply(override: str, raw: dict[str, Any]) -> None:
    key, equals, text = override.partition("=")
    if not equals or not key.strip():
        raise InputError(f"--set {override}: expected KEY=VALUE, as in --set 'formula=y ~ x'")
    *tables, last = _key_parts(key.strip())
    for name in tables:
        raw = raw.setdefault(name if name in raw else respelt(name, raw), {})
        if not isinstance(raw, dict):
            raise InputError(f'--set {override}: "{name}" holds a value, not further keys')
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        value = text.strip()
    # A published number's trailing zeros say how many digits to check.
    if tables == ["published"] and not isinstance(value, str):
        value = text.strip()
    raw[last if last in raw else respelt(last, raw)] = value


def _key_parts(key: str) -> list[str]:
    if key.startswith("published."):
        return ["published", key.removeprefix("published.").strip("\"'")]
    try:
        nested = tomllib.loads(f"{key} = 0")
    except tomllib.TOMLDecodeError:
        return key.split(".")
    parts = []
    while isinstance(nested, dict):
        [(name, nested)] = nested.items()
        parts.append(name)
    return parts
