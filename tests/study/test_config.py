import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statreport.cli.main import main
from statreport.errors import InputError
from statreport.study.config import Config
from statreport.study.load import load_project
from statreport.study.validate import validate_config

SOUND = 'formula = "y ~ x"\n[data]\npath = "d.csv"\n[models.a]\nmethod = "lasso"\n'


@pytest.fixture
def load(tmp_path):
    def run(text, *overrides, encoding="utf-8"):
        (tmp_path / "report.toml").write_text(text, encoding)
        return load_project(tmp_path, overrides).config

    return run


def test_all_errors_come_at_once_each_with_its_key(load):
    text = 'titel = "x"\nseed = 1.5\n[data]\ntrain = 2.0\n'
    text += '[models.a]\nmethod = "laso"\n[models.b]\nmethod = "lm"\nncomp = 2'
    with pytest.raises(InputError) as caught:
        load(text)
    keys = re.findall(r"report.toml, (\S+):", str(caught.value))
    assert sorted(keys) == [
        "data.path",
        "data.train",
        "formula",
        "models.a.method",
        "models.b.ncomp",
        "seed",
        "titel",
    ]
    assert 'Did you mean "title"?' in str(caught.value)
    assert 'Did you mean "lasso"?' in str(caught.value)


def test_a_top_level_key_typed_under_a_table_is_pointed_out(load):
    with pytest.raises(InputError, match=r"models\.a\.seed: this key belongs at the top"):
        load(SOUND + "seed = 2")


def test_letter_case_line_ends_and_a_byte_order_mark_do_not_matter(load):
    typed = SOUND.replace("lasso", "LASSO").replace("path", "Path").replace("\n", "\r\n")
    assert load(typed, encoding="utf-8-sig") == load(SOUND)
    with pytest.raises(InputError, match="saved as UTF-8"):
        load(SOUND, encoding="utf-16")


def test_set_takes_toml_values_and_bare_text(load):
    config = load(
        SOUND,
        "formula=y ~ I(x == 1)",
        "models.a.lambda=1se",
        "stars=[0.01, 0.1]",
        "data.train=1:30",
        'variables."a.b".label=A',
        "published.models.a.lambda=0.10",
        "title=1984",
    )
    assert (config.formula, config.models["a"].lambda_, config.data.train) == ("y ~ I(x == 1)", "1se", "1:30")
    assert config.star_cutoffs == (0.1, 0.01)
    assert config.variables["a.b"].label == "A"
    assert config.published == {"models.a.lambda": "0.10"}
    assert config.title == "1984"


@pytest.mark.parametrize("override", ["seed", "=1", "formula.x=1", "sed=2", "published.a=many"])
def test_a_bad_override_is_bad_input(load, override):
    with pytest.raises(InputError):
        load(SOUND, override)


def test_text_cannot_lie_outside_the_folder(tmp_path):
    (tmp_path / "report.toml").write_text(SOUND)
    (tmp_path / "link.md").symlink_to(tmp_path.parent / "secret.md")
    for name in ("../secret.md", "link.md", "/etc/hostname"):
        with pytest.raises(InputError, match="outside"):
            load_project(tmp_path).resolve(name)


KEYS = st.sampled_from([*Config.model_fields, "method", "lambda", "path", "name", "file", "levels", "a"])
LEAVES = st.one_of(st.booleans(), st.integers(), st.floats(), st.text(max_size=5), st.dates(), st.just("lm"))
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)
)


@given(st.dictionaries(KEYS, VALUES, max_size=5))
def test_any_toml_gives_a_config_or_a_message_that_names_a_key(changes):
    raw = {"formula": "y ~ x", "data": {"path": "d"}, "models": {"a": {"method": "lm"}}} | changes
    try:
        assert isinstance(validate_config(raw, "file"), Config)
    except InputError as error:
        assert re.match(r"file, \S+: \S", str(error))


def test_the_published_schema_is_the_current_one(root, capsys):
    main(["schema"])
    assert json.loads(capsys.readouterr().out) == json.loads(
        (root / "docs/report.schema.json").read_text("utf-8")
    )
