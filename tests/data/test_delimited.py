import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statreport.data.read import ReadOptions, read_data, read_table
from statreport.errors import InputError


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return tmp_path / "t.csv"

    return save


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.sampled_from(["None", "a, b", 'say "x"', "Zoë", "北京", "p;q", None]),
            st.integers(-(10**6), 10**6),
        ),
        max_size=8,
    ),
    repeats=st.sampled_from([1, 150]),
    separator=st.sampled_from(",;\t"),
    comma=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.booleans(),
    padded=st.booleans(),
    missing=st.sampled_from(["", "NA", "#N/A"]),
)
def test_any_table_saved_any_way_reads_back_the_same(
    tmp_path_factory, rows, repeats, separator, comma, encoding, ending, quoting, title, padded, missing
):
    rows = [(0.5, "first", 1), *rows, (0.25, "last", 2)] * repeats
    lines = [["Survey of 2024"], []] * title + [["x", "group", "n"] + [""] * padded]
    for x, group, n in rows:
        lines.append([repr(x).replace(".", "," if comma else "."), group or missing, n] + [""] * padded)
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(
        lines + [[""] * 4] * padded
    )
    (file := tmp_path_factory.mktemp("saved") / "t.csv").write_bytes(text.getvalue().encode(encoding))
    frame = read_data(file)
    assert list(frame) == ["x", "group", "n"]
    assert [(x, None if pd.isna(g) else g, n) for x, g, n in frame.itertuples(index=False)] == rows


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "12", "2.000"], [1234.5, 12, 2000]),
        (["1,234.5", "12", "2,000"], [1234.5, 12, 2000]),
        (["1\xa0234,5", "−2", "１２"], [1234.5, -2, 12]),
        (["$1,200.50", "$3", "-$4"], [1200.5, 3, -4]),
        (["1e3", "-", "n/a"], [1000, np.nan, np.nan]),
        (["T", "FALSE", "true"], [True, False, True]),
        (["31/01/2024", "01/02/2024"], pd.to_datetime(["2024-01-31", "2024-02-01"])),
        (["1/31/2024", "1/2/2024"], pd.to_datetime(["2024-01-31", "2024-01-02"])),
        (["31 Jan 2024", "1 May 2024"], pd.to_datetime(["2024-01-31", "2024-05-01"])),
    ],
)
def test_spellings_of_values(saved, cells, values):
    frame = read_data(saved("g;x\n" + "".join(f"a;{cell}\n" for cell in cells)))
    np.testing.assert_array_equal(frame.x, values)


@pytest.mark.parametrize(("encoding", "level"), [("gbk", "男性患者"), ("cp1252", "Müller café")])
def test_legacy_encodings(saved, encoding, level):
    assert read_data(saved(f"g,x\n{level},1\nb,2\n", encoding)).g[0] == level


@pytest.mark.parametrize(
    ("text", "message", "way_out"),
    [
        ("x,y\n1,2\n3,oops\n5,7\n", 'line 3, column "y".*na = ', {"na": ["oops"]}),
        ("x,y\n" + "1,2.5\n" * 900 + "\n3,oops\n", 'line 903, column "y"', {"na": ["oops"]}),
        ("x;y\n1;1.234\n2;2.500\n", 'line 2, column "y".*decimal', {"decimal": ","}),
        ('x,y\n1,"1,234"\n2,12\n', 'line 2, column "y".*decimal', {"thousands": ","}),
        ("x,d\n1,01/02/2024\n2,03/04/2024\n", 'line 2, column "d".*date_format', {"date_format": "%d/%m/%Y"}),
        ("x,g\n1,male\n2,Male\n4,male\n", 'line 3, column "g".*letter case', {"types": {"G": "factor"}}),
        ("x,x\n1,2\n3,4\n", "columns 1 and 2", {"columns": ["a", "b"]}),
        ("1,2\n3,4\n5,7\n", "line 1.*columns = ", {"columns": ["a", "b"]}),
        ("x,y\ncm,kg\n1,2\n3,4\n5,7\n", "line 2.*units", {"skip": 2, "columns": ["x", "y"]}),
        ("g,y\na,2\nb,4\nTotal,6\n", 'line 4, column "g".*totals', {"types": {"g": "factor"}}),
        ("x,y\n1,2\n3,4\n5,6\n2,1\n11,13\n", "line 6.*totals", {"types": {"x": "number"}}),
        ("x,y\n1,2\n3\n5,6\n7,8\n", "line 3 has 1 field", None),
        ("x,y\n" + "1,2\n" * 900 + "3,4,5\n", "line 902 has 3 fields", None),
        ('x,g\n1,a\n2,"b\n3,c\n4,d\n', "line 3.*quotation mark", None),
        ("x,g\n" + "1,a\n" * 900 + '2,"b\n3,c\n4,d\n', "line 902.*quotation mark", None),
        ("x,y\n-,-\n1,2\n3,4\n5,7\n", "line 2.*units", {"na": ["-"]}),
        ("x,y\n", "no rows", None),
        ("", "no data", None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_ambiguous_stops_and_its_way_out_works(saved, text, message, way_out):
    with pytest.raises(InputError, match=message):
        read_data(saved(text))
    if way_out:
        assert read_data(saved(text), **way_out).shape[1] == 2


def test_a_fault_in_an_unused_column_is_passed_over(saved):
    file = saved("x,y,z,z\n1,2,1,1\n3,oops,1,1\n5,7,1,1\n")
    assert read_table(file, ReadOptions(), needed=lambda names: names[:1]).frame.to_dict("list") == {
        "x": [1, 3, 5]
    }


def test_a_row_of_na_keeps_its_place_and_an_empty_row_does_not(saved):
    frame = read_data(saved("x,y\n" + "1,2\n" * 500 + "NA,NA\n,\n3,4\n"))
    assert frame.x.isna().tolist()[-3:] == [False, True, False]


def test_numbers_as_a_factor_sort_as_numbers(saved):
    frame = read_data(saved("x,y\n10,1\n2.0,1\n0.5,1\n2,1\n"), types={"x": "factor"})
    assert list(frame.x.cat.categories) == ["0.5", "2", "10"]


def test_names_in_single_quotes(saved):
    assert list(read_data(saved("'x'\t'y'\n1\t2\n"))) == ["x", "y"]


@pytest.mark.parametrize("rows", [3, 900])
def test_the_frame_can_be_edited(saved, rows):
    frame = read_data(saved("x,y\n" + "1.5,2\n" * rows))
    frame.loc[0, "x"] = 7.5
    assert frame.x.tolist()[:2] == [7.5, 1.5]


def column_of(saved, cells, **options):
    text = "x,y\n" + "".join(f'"{cell}",{i % 7}\n' for i, cell in enumerate(cells))
    return read_data(saved(text), **options).x


@pytest.mark.parametrize("rows", [12, 900])
@pytest.mark.parametrize(
    "spellings",
    [
        ["({})", "({})", "{}"],
        ["{}-", "{}-", "{}"],
        ["${}", "${}", "{}"],
        ["${}", "${}", "refused"],
        ["{}%", "{}%", "{}%", "none"],
        ["USD {}"],
        ["R$ {}"],
        ["{}元"],
        ["{} kilograms/m2"],
        ["{} ± 0.2"],
        ["'{}"],
        ["<0.5", "<0.5", "<0.5", "{}"],
        ["3+", "3+", "{}"],
        ["nd", "lost", "see note", "{}", "{}"],
    ],
    ids=str,
)
def test_amounts_never_become_a_factor_unasked(saved, spellings, rows):
    cells = [spellings[i % len(spellings)].format(i + 0.5) for i in range(rows)]
    with pytest.raises(InputError, match=r'line \d+, column "x".*type = "factor"'):
        column_of(saved, cells)
    assert column_of(saved, cells, types={"x": "factor"}).nunique() == len(set(cells))


@pytest.mark.parametrize("repeats", [3, 200])
@pytest.mark.parametrize(
    "levels",
    [
        ["18-24", "25-34", "35-44", "65+"],
        ["0.5 mg", "1 mg", "2.5 mg", "placebo"],
        ["1st", "2nd", "3rd", "Crew"],
    ],
)
def test_categories_with_digits_are_a_factor(saved, levels, repeats):
    assert list(column_of(saved, levels * repeats).cat.categories) == levels


def test_negatives_as_accountants_write_them(saved):
    assert column_of(saved, ["$1,200.50", "($3.25)", "$(4.50)", "$5.75-"]).tolist() == [
        1200.5,
        -3.25,
        -4.5,
        -5.75,
    ]
    assert column_of(saved, ["1.5", "–2.5", "3.5"]).tolist() == [1.5, -2.5, 3.5]
    bare = ["1.5", "(2.5)", "3.5-", "4.5", "6"]
    with pytest.raises(InputError, match=r'negative number, set type = "number"'):
        column_of(saved, bare)
    assert column_of(saved, bare, types={"x": "number"}).tolist() == [1.5, -2.5, -3.5, 4.5, 6]
