"""What the tables and the page say of the protocol, and of a k that differs under the paper's."""

import re

import pytest

import smilebench
from reporting.synthetic import make_run, method, page_of, paper_run, said, table_files, under
from smilebench._files import PROJECT
from smilebench.config.settings import Settings
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.unequal_k import unjudged_leads


@pytest.mark.parametrize("protocol", ["paper", "standard"])
def test_every_table_and_page_names_its_protocol(tmp_path, protocol):
    run = under(protocol, make_run({"d": {"smile": [70], "x": [60]}}, [method("x", role="control")]))
    texts = table_files(run, tmp_path) | {"page": page_of(run, tmp_path), "notebook": run._repr_html_()}
    texts["own caption"] = run.latex(caption="Mine.", footnotes=False)
    assert [name for name, text in texts.items() if f"Protocol: {protocol}." not in text] == []


def test_the_standard_protocol_is_not_set_against_the_paper(tmp_path):
    run = under("standard", paper_run())
    run.provenance.departures.extend(["n_splits is 10; the standard protocol has 5.", "seed is 1; it has 0."])
    texts = table_files(run, tmp_path) | {"page": page_of(run, tmp_path)}
    assert [name for name, text in texts.items() if re.search("Dong|the paper|Reproduction", text)] == []
    assert "Protocol: standard, with changes (seed is 1)." in texts["table1.md"]


def with_own_k(mine, n_datasets=8, own=None, **changes):
    """The user's method at the level `mine`, beside two built-in columns with other values of k, and SMILE."""
    row = {"mine": [mine, mine + 1, mine], "lmnn": [60, 60, 61], "gmml": [62, 62, 61], "smile": [64, 65, 65]}
    methods = [
        own or method("mine", neighbors=[5]),
        method("lmnn", neighbors=[1], settings=Settings("smilebench.learners.LMNN")),
        method("gmml", neighbors=[5], settings=Settings("smilebench.learners.GMML")),
    ]
    return make_run({f"d{number}": row for number in range(n_datasets)}, methods, **{"focus": "mine"} | changes)


@pytest.mark.parametrize("n_datasets", [1, 3, 10])
def test_no_lead_over_another_k_is_called_significant(tmp_path, n_datasets):
    run = with_own_k(80, n_datasets)
    text = said(run)
    assert re.search("significantly (better than|ahead of) gmml", text)
    assert not re.search("significantly (better than|ahead of) [^.]*lmnn", text)
    assert "The difference from 1 rival with another k is not tested." in text
    assert "The setting protocol: standard compares on equal terms." in page_of(run, tmp_path)
    rows = [line.split(" & ") for line in run.latex(marks=True).splitlines() if re.match(r"d\d|Average", line)]
    assert not any("bullet" in row[2] for row in rows)
    assert all("bullet" in row[3] for row in rows[:-1])


def test_nor_as_a_rival_or_among_all_pairs():
    analysis = Analysis(with_own_k(80, 10, focus="lmnn"))
    verdicts = analysis.standings["verdict"].dropna().to_dict()
    assert verdicts == {"mine": "other k", "smile": "better", "gmml": "better"}
    assert (analysis.ranking.adjusted_p().loc["mine"] < 0.05).to_dict() == {
        "mine": False,
        "smile": True,
        "gmml": True,
        "lmnn": False,
    }


def test_a_loss_is_still_reported_and_the_standard_protocol_tests_every_lead():
    assert "significantly worse than lmnn, gmml and smile" in said(with_own_k(40))
    assert "significantly better than 3 of 3 rivals" in said(under("standard", with_own_k(80)))


def test_a_users_own_knn_classifier_votes_too():
    tuned = Settings("sklearn.neighbors.KNeighborsClassifier", grid={"n_neighbors": [1, 9]})
    fixed = Settings("sklearn.neighbors.KNeighborsClassifier", params={"n_neighbors": 1})
    leads = (unjudged_leads(Results(with_own_k(80, 1, method("mine", settings=each)))) for each in (tuned, fixed))
    assert list(leads) == [[("mine", "lmnn"), ("mine", "gmml")], [("mine", "gmml")]]


@pytest.mark.parametrize("name", ["", "fair", "suite", "embeddings"])
def test_the_published_runs_keep_all_their_tests(name):
    assert unjudged_leads(Results(smilebench.load(PROJECT / "results/published" / name))) == []
