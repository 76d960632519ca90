import pytest
from papers import linear_data, paper_of

from statreport.paper.document import Table
from statreport.parity.verdict import Agreement, Comparison, Difference, PublishedNumber, Reproduction

PASSING = Agreement("m", ("coefficients",), 4, 2e-15)
FAILING = Agreement("m", ("coefficients",), 4, 0.1, (Difference("x1", 1.1, 1.0), Difference("x2", None, 2.0)))


@pytest.fixture
def paper(tmp_path):
    def with_record(status=None, parts=(), published=(), language="en", **more):
        comparison = status and Comparison(status, "/a/b/fixture.json", 1e-6, {"R": "4.5.3"}, parts, **more)
        record = Reproduction(comparison, published, "abc123", {"statreport": "1.0"})
        return paper_of(
            tmp_path, linear_data(), {"m": "lm"}, f"language={language}", record=lambda *_: record
        )

    return with_record


def test_there_is_none_without_a_check(tmp_path):
    assert not any("Reproducibility" in h for h in paper_of(tmp_path, linear_data(), {"m": "lm"}).headings)


def test_a_pass(paper):
    passed = paper("agrees", (PASSING,))
    assert passed.headings[-1] == "Appendix A Reproducibility"
    for part in ("All agree", "R 4.5.3", "2.0 × 10⁻¹⁵", "abc123", "statreport 1.0", "seed set to 1"):
        assert part in passed.section("reproducibility")
    assert "/a/b" not in passed.text


def test_a_failure_shows_both_values(paper):
    failed = paper("differs", (FAILING,))
    assert "do not agree with R" in failed.text
    assert "All agree" not in failed.text
    assert failed.rows("tbl-agreement")["Linear"][-1] == "Differs"
    assert failed.rows("tbl-differences")["Linear"][:2] == ["x2", "Missing"]


@pytest.mark.parametrize(("language", "words"), [("en", "not been checked against R"), ("zh", "未经 R 核对")])
@pytest.mark.parametrize("status", ["stale", "unreadable"])
def test_no_check_is_claimed_that_did_not_run(paper, status, language, words):
    unchecked = paper(status, stale=("data",) * (status == "stale"), language=language)
    assert words in unchecked.text
    assert "tbl-agreement" not in unchecked.keys(Table)


def test_published_numbers(paper):
    numbers = [("a", "1.50", 1.5, 2, True), ("b", "7%", 9.2, 0, False), ("c", "3", None, 0, False)]
    mixed = paper(published=tuple(PublishedNumber(*number) for number in numbers))
    assert mixed.rows("tbl-published") == {
        "a": ["1.50", "1.50", "Agrees"],
        "b": ["7%", "9%", "Differs"],
        "c": ["3", "–", "Not checked"],
    }
    for part in ("not been compared with R", "results differ from one", "could not check one"):
        assert part in mixed.text
