"""Datasets with the same rows count once."""

from dataclasses import replace

import pytest

from reporting.synthetic import dataset, ladder, make_run, markdown_rows, paper_run, said, table_files, under
from smilebench.reporting.results import Results
from smilebench.reporting.same_cases import counted_once
from smilebench.reporting.statistics.analysis import Analysis


def with_rows(name, fingerprint, **changes):
    source = dataset(name, **changes)
    return replace(source, summary=replace(source.summary, fingerprint=fingerprint))


TWINS = [with_rows("d0", "same"), with_rows("d1", "same")]


def test_a_dataset_that_is_given_twice_weighs_as_much_as_any_other(tmp_path):
    cells = {"d0": {"a": [60], "smile": [70]}, "d1": {"a": [62], "smile": [70]}, "e": {"a": [92], "smile": [80]}}
    run = make_run(cells, [], TWINS)
    text = table_files(run, tmp_path)["table1.md"]
    assert markdown_rows(text)["Average [a]"] == ["**76.5**", "75.0"]
    assert markdown_rows(text)["# of best [a]"] == ["1", "1"]
    assert "[a] d0 and d1 describe the same cases, so they count once" in text
    assert Analysis(run).ranking.ranks.to_dict() == {"a": 1.5, "smile": 1.5}
    assert run.table().shape == (3, 2)


def test_a_repeated_dataset_makes_no_difference_significant():
    assert "significantly better than 1 of 1" in said(make_run(ladder(6, a=60, smile=70)))
    run = make_run(ladder(6, a=60, smile=70), [], TWINS)
    assert list(Analysis(run).focus.by_rival.loc[0, ["n_datasets", "p"]]) == [5, 2 / 2**5]
    assert "too few datasets for a test across them" in said(run)


def test_a_method_must_have_both_copies():
    cells = ladder(3, a=60, smile=70)
    cells["d1"]["a"] = ["slow"] * 2
    assert list(Results(make_run(cells, [], TWINS)).averages.index) == ["smile"]


@pytest.mark.parametrize(("protocol", "n_counted"), [("paper", 12), ("standard", 11)])
def test_only_the_papers_protocol_counts_credit_and_australian_apart(protocol, n_counted):
    assert Results(under(protocol, paper_run())).n_counted == n_counted


def test_datasets_are_one_also_by_way_of_a_third_but_not_for_sharing_a_file():
    sources = [
        with_rows("a", "rows", identity={"sha256": "1"}),
        with_rows("b", "", identity={"sha256": "2", "label": "y"}),
        with_rows("c", "rows", identity={"sha256": "2", "label": "y"}),
        with_rows("d", "", identity={"sha256": "2", "label": "z"}),
        with_rows("pima", "indians", published=True),
        with_rows("diabetes", "indians"),
    ]
    run = make_run({source.name: {"smile": [70]} for source in sources}, [], sources)
    assert list(counted_once(run.provenance).values()) == ["a", "a", "a", "d", "pima", "pima"]
