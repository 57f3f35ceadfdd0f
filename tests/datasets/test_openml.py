"""Datasets by OpenML number, against the replies that scikit-learn recorded, replayed on loopback."""

import gzip
import hashlib
import re
import shutil
import socket
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
import sklearn.datasets

import smilebench
from smilebench import SetupError
from smilebench.cli import main

RECORDED = Path(sklearn.datasets.__file__).parent / "tests/data/openml"
FILES = {
    r"/api/v1/json/data/(\d+)": "api-v1-jd-{}.json.gz",
    r"/api/v1/json/data/features/(\d+)": "api-v1-jdf-{}.json.gz",
    r"/api/v1/json/data/qualities/(\d+)": "api-v1-jdq-{}.json.gz",
    r"/data/v1/download/(\d+).*": "data-v1-dl-{}.arff.gz",
}
IRIS = {"openml": 61}


def recorded(path):
    names = [name.format(found[1]) for pattern, name in FILES.items() if (found := re.fullmatch(pattern, path))]
    files = sorted(RECORDED.glob(f"*/{names[0]}"))
    return gzip.decompress(files[0].read_bytes()) if files else None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        body = recorded(self.path)
        self.send_response(self.server.status if body else 412)  # OpenML's status for what it does not have
        self.end_headers()
        self.wfile.write(self.server.edit(body or b""))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def openml(inside, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.paths, server.status, server.edit, server.port = [], 200, lambda body: body, server.server_port
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def on_loopback(request):
        return opener.open(f"http://127.0.0.1:{server.port}{urlsplit(request.full_url).path}")

    monkeypatch.setattr("sklearn.datasets._openml.urlopen", on_loopback)
    monkeypatch.setattr("time.sleep", lambda _: None)  # the pause before a retry
    yield server
    server.shutdown()
    server.server_close()


def with_another_value(body):
    """Iris with one value changed, and the checksum that goes with it."""
    original = recorded("/data/v1/download/61")
    changed = original.replace(b"5.1,3.5,1.4,0.2", b"5.2,3.5,1.4,0.2")
    checksums = [hashlib.md5(content).hexdigest().encode() for content in (original, changed)]
    return changed if body == original else body.replace(*checksums)


def evaluated(**settings):
    return smilebench.evaluate(["nearest_centroid"], {"flowers": IRIS}, n_splits=2, **settings)


def test_iris_has_its_values_names_and_default_target(openml):
    X, y = smilebench.load_dataset(IRIS)
    bundled = sklearn.datasets.load_iris()
    assert list(X) == ["sepallength", "sepalwidth", "petallength", "petalwidth"]
    assert (X.to_numpy() != bundled.data).any(axis=1).sum() == 2  # the rows that scikit-learn corrected
    assert list(y) == [f"Iris-{name}" for name in bundled.target_names[bundled.target]]


def test_text_gaps_and_the_readers_options_are_as_in_a_frame(openml):
    X, y = smilebench.load_dataset({"openml": 42585, "drop": ["sex"]})
    assert (X.shape, y.nunique(), X["body_mass_g"].isna().sum()) == ((344, 5), 3, 2)
    assert set(X["island"]) == {"Biscoe", "Dream", "Torgersen"}


def test_a_sparse_dataset_is_read_and_openmls_own_warning_is_passed_on(openml):
    with pytest.warns(UserWarning, match="Australian is inactive"):
        X, y = smilebench.load_dataset({"openml": 292})
    assert (X.shape, set(y)) == ((85, 14), {"-1", "1"})


def test_it_scores_as_its_frame_does_and_then_needs_no_server_and_no_fit(openml, inside):
    first = evaluated(output_dir="study")
    openml.status, openml.paths = 503, []
    frame = smilebench.evaluate(["nearest_centroid"], {"flowers": smilebench.load_dataset(IRIS)}, n_splits=2)
    assert first.table().equals(frame.table())
    assert evaluated(output_dir="study").scores["fit_seconds"].equals(first.scores["fit_seconds"])
    assert not openml.paths
    assert [path.name for path in (inside.folder / "data/raw").iterdir()] == ["openml_61"]


def test_other_values_under_the_same_number_are_never_served_the_old_scores(openml, inside):
    first = evaluated(output_dir="study").scores["fit_seconds"]
    openml.edit = with_another_value
    shutil.rmtree(inside.folder / "data/raw/openml_61/openml")
    with pytest.raises(SetupError, match=r"not those of its first download.*openml_61"):
        smilebench.load_dataset(IRIS)
    shutil.rmtree(inside.folder / "data/raw/openml_61")
    again = evaluated(output_dir="study")
    assert not np.isin(again.scores["fit_seconds"], first).any()
    assert again.model("flowers", "nearest_centroid").dataset.features[0, 0] == 5.2


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"openml": 561}, "number 561: its target 'class' is numeric, so it is for regression"),
        ({"openml": 999_999}, "number 999999: there is no such dataset"),
        ({"openml": 40589}, "it has 6 targets"),
        ({"openml": 42074}, "it has no default target"),
        (IRIS | {"label": "clas"}, "Did you mean 'class'"),
        (IRIS | {"path": "iris.csv"}, "`path` does not go with `openml`"),
        (IRIS | {"separator": ";"}, "`separator` does not go with `openml`"),
        ({"openml": "iris"}, "openml: 'iris' is not of type 'integer'"),
    ],
)
def test_what_cannot_be_run_is_refused(openml, definition, message):
    with pytest.raises(SetupError, match=message):
        smilebench.evaluate(["majority"], {"d": definition})


def test_label_names_another_column(openml):
    X, y = smilebench.load_dataset({"openml": 42585, "label": "island"})
    assert ("species" in X, y.nunique()) == (True, 3)


@pytest.mark.parametrize("fault", ["503", "page", "refused", "silent"])
def test_a_server_that_is_down_is_named_and_a_later_try_works(openml, monkeypatch, fault):
    monkeypatch.setattr("smilebench.datasets.openml.TIMEOUT_SECONDS", 0.05 if fault == "silent" else 10)
    with socket.socket() as other, monkeypatch.context() as down:
        other.bind(("127.0.0.1", 0))
        if fault == "silent":
            other.listen()
        if fault == "503":
            down.setattr(openml, "status", 503)
        elif fault == "page":
            down.setattr(openml, "edit", lambda _: b"<html>Back soon</html>")
        else:
            down.setattr(openml, "port", other.getsockname()[1])
        with pytest.raises(SetupError, match="OpenML is down or cannot be reached"):
            smilebench.load_dataset(IRIS)
    monkeypatch.setattr("smilebench.datasets.openml.TIMEOUT_SECONDS", 10)
    assert (len(smilebench.load_dataset(IRIS)[1]), socket.getdefaulttimeout()) == (150, None)


def test_the_workflow_fetches_it_only_for_a_run_and_reads_it_in_a_local_rule(openml, inside, monkeypatch):
    inside.config |= {"datasets": ["flowers"], "dataset_definitions": {"flowers": IRIS}}
    inside.config |= {"methods": ["nearest_centroid"], "focus": "nearest_centroid"}
    inside.save_config()
    assert (main(["plan"]), openml.paths) == (0, [])
    monkeypatch.setattr("smilebench.cli.run.launch", lambda *_: 1)  # another process could not be kept on loopback
    main(["run", "--dry-run"])
    assert not openml.paths
    main(["run"])
    assert len(openml.paths) == 4
    inside.environment |= {"https_proxy": f"http://127.0.0.1:{openml.port}", "no_proxy": ""}
    assert "localrule download" in inside.smilebench("run", "--cores", "1", "--verbose")
    assert smilebench.load("results").table().loc["flowers", "nearest_centroid"] > 0.7
    assert main(["plan", "--check"]) == 0


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("number", "shape", "n_classes"), [(62, (101, 16), 7), (40675, (163, 9), 2), (3, (3196, 36), 2)]
)
def test_categories_may_be_booleans_numbers_or_in_quotes(openml, number, shape, n_classes):
    X, y = smilebench.load_dataset({"openml": number})
    assert (X.shape, y.nunique()) == (shape, n_classes)
