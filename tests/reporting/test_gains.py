"""The answer that `compare` ends with."""

import pytest

from reporting.synthetic import ladder, make_run, method, under
from smilebench.config.settings import Settings
from smilebench.reporting.gains import gains_in_words
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.focus import euclidean_tests

IDENTITY = "sklearn.preprocessing.FunctionTransformer"
CONTROLS = {
    "knn1": method("knn1", role="control", neighbors=[1], settings=Settings(IDENTITY)),
    "knn": method("knn", role="control", neighbors=[1, 3], settings=Settings(IDENTITY)),
    "unlearned": method(
        "unlearned", role="control", neighbors=[1, 3], settings=Settings("smilebench.learners._unlearned.Unlearned")
    ),
    "raw": method("raw", role="control", neighbors=[1, 3], settings=Settings(IDENTITY, preprocessing=[])),
    "forest": method("forest", role="control"),
}


def gains(row, *methods, protocol="standard"):
    controls = [CONTROLS[name] for name in row if name in CONTROLS]
    return gains_in_words(under(protocol, make_run({"d": row}, [*controls, *methods]))).split("\n")


def test_a_steady_gain_shows_through_the_spread_between_splits():
    # Differences of 2, 3 and 4: the margin is 4.303 · √(1/3 + 40/60).
    row = {"low": [40, 50, 60], "broken": [90, 90, "singular"], "high": [52, 63, 74], "knn": [50, 60, 70]}
    assert gains(row | {"forest": [99] * 3}) == [
        "Gain in accuracy over knn, in points, with its 95% interval from 3 paired splits:",
        "  high     +3.0  (−1.3 to +7.3)",
        "  low     −10.0  (−11.6 to −8.4)",
        "  broken     NA  has a value in 2 of 3 splits",
    ]


@pytest.mark.parametrize(
    ("controls", "chosen"),
    [(["unlearned", "raw"], "raw"), (["forest", "knn1", "knn"], "knn"), (["forest", "unlearned"], "unlearned")],
)
def test_the_control_is_the_rows_as_they_came_or_else_plain_knn(controls, chosen):
    assert f"over {chosen}," in gains({name: [60, 61] for name in ["a", *controls]})[0]


def test_it_says_why_there_is_no_interval_or_no_gain():
    assert gains({"a": [62], "knn": [60]}) == [
        "Gain in accuracy over knn, in points. One split is too few for an interval, so this may be noise:",
        "  a  +2.0",
    ]
    assert gains({"a": [62, 70], "knn": [60, 60]})[0].endswith(
        "2 splits are too few for an interval, so this may be noise:"
    )
    assert gains({"a": [62, 70], "knn": [60, 60]})[1] == "  a  +6.0"
    assert "Add knn to --controls" in gains({"a": [62], "forest": [60]})[0]
    assert "knn lacks a value" in gains({"a": [62, 63], "knn": [60, "slow"]})[0]


def test_under_the_papers_protocol_a_gain_by_another_k_says_so():
    _, line = gains({"a": [70, 72], "knn1": [60, 61]}, method("a", neighbors=[9]), protocol="paper")
    assert line.endswith("with another k; --protocol standard compares on equal terms")


def test_what_a_metric_adds_is_measured_on_the_same_preprocessed_rows():
    methods = [method("a", neighbors=[1, 3]), CONTROLS["unlearned"], CONTROLS["raw"]]
    rows = euclidean_tests(Results(make_run(ladder(2, a=70, unlearned=65, raw=60), methods)))
    assert rows[["method", "baseline", "difference"]].to_numpy().tolist() == [["a", "unlearned", pytest.approx(5)]]
