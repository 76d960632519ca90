import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from statreport.data.read import ReadOptions, read_data, read_table
from statreport.errors import InputError

SAVED = Path(__file__).parents[2] / "fixtures" / "data"


@pytest.mark.parametrize(
    "name", ["table.csv", "table.txt", "table.rds", "table.dta", "table.sav", "haven.rds", "two.RData"]
)
def test_each_format_that_r_saves_gives_the_table(name):
    frame = read_data(SAVED / name, object="table")
    assert list(frame) == ["y", "count", "dose", "town", "day"]
    np.testing.assert_array_equal(frame.y, [0.1, 2.5, np.nan, 1e-9, 1234567.25])
    np.testing.assert_array_equal(frame["count"], [1, np.nan, 3, 4, 5])
    own_order = not name.endswith(("csv", "txt"))
    assert list(frame.dose.cat.categories) == (
        ["None", "low", "high"] if own_order else ["high", "low", "None"]
    )
    assert frame.dose.tolist()[:4] == ["low", "high", "None", "low"]
    assert list(frame.town.cat.categories) == ["bern", "Zürich", "北京"]
    assert frame.day[3] == pd.Timestamp("1969-12-31")
    assert frame.isna().sum().tolist() == [1] * 5


@pytest.mark.parametrize("name", ["table.dta", "table.sav", "haven.rds", "labelled.rds", "labelled.RData"])
def test_variable_labels_are_kept(name):
    assert read_table(SAVED / name, ReadOptions()).labels == {"y": "Yield in tonnes"}


def test_an_rdata_file_with_two_tables_asks_which():
    with pytest.raises(InputError, match="object = "):
        read_data(SAVED / "two.RData")
    other = read_data(SAVED / "two.RData", object="other")
    assert list(other.index) == ["x", "y", "z"]
    assert other.ok.tolist() == [True, pd.NA, False]


def test_a_code_for_a_refusal_is_not_taken_for_an_age():
    with pytest.raises(InputError, match=r'row 3, column "age".*Refused'):
        read_data(SAVED / "refused.sav")
    assert read_data(SAVED / "refused.sav", na=["999"]).age.max() == 52


def test_parquet_keeps_level_order(tmp_path):
    frame = read_data(SAVED / "table.rds")
    frame.to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(read_data(tmp_path / "t.parquet"), frame)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "rds", "dta", "sav", "csv"])
def test_a_damaged_file_is_an_input_error(tmp_path, suffix):
    (file := tmp_path / f"t.{suffix}").write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match=f"t.{suffix}"):
        read_data(file)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(InputError, match=r"statreport\[stata-spss\]"):
        read_data(SAVED / "table.dta")


def test_a_workbook_with_two_tables_asks_which(tmp_path):
    with pd.ExcelWriter(file := tmp_path / "t.xlsx") as book:
        pd.DataFrame({"a": [1, 2, 7], "b": [1.234, 2, 3]}).to_excel(book, sheet_name="One", index=False)
        pd.DataFrame({"c": [4, 5, 6], "d": [1, "oops", 2]}).to_excel(
            book, sheet_name="Two", index=False, startrow=2
        )
    with pytest.raises(InputError, match='sheet = "One"'):
        read_data(file)
    assert read_data(file, sheet="one").b.tolist() == [1.234, 2, 3]
    with pytest.raises(InputError, match='row 5, column "d"'):
        read_data(file, sheet=2)
