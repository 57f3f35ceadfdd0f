"""Downloads, against servers on loopback only."""

import gzip
import io
import socket
import ssl
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import trustme

from smilebench._errors import SetupError
from smilebench.config.sources import BuiltIn
from smilebench.datasets import download as _download
from smilebench.datasets.catalogue import read_built_in, read_with_pin

DATA = b"1 2 3\n4 5 6\n" * 250
NAME = "the data (1).dat"
ENTRY = BuiltIn("Toy", "Invented", rows=0, options={"header": False, "label": "last"})


def zipped(name=NAME):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Index", "other")
        archive.writestr(name, DATA)
    return buffer.getvalue()


def tarred():
    buffer, member = io.BytesIO(), tarfile.TarInfo(f"toy/{NAME}")
    member.size = len(DATA)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(DATA))
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    """Gives the server's answers in turn, and the last one for ever: (status, body, promised length)."""

    def do_GET(self):
        self.server.paths.append(self.path)
        status, body, *length = self.server.answers[min(len(self.server.paths), len(self.server.answers)) - 1]
        self.send_response(status)
        self.send_header("Content-Length", str(length[0] if length else len(body)))
        if self.server.encoding:
            self.send_header("Content-Encoding", self.server.encoding)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def direct_and_quick(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SMILEBENCH_MIRROR", raising=False)
    monkeypatch.setattr("time.sleep", lambda _: None)  # pooch's pause before a retry


@pytest.fixture
def serve():
    servers = []

    def start(*answers, authority=None, encoding=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answers, server.paths, server.encoding = answers, [], encoding
        if authority:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert("127.0.0.1").configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.address = f"http{'s' if authority else ''}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def fetch(tmp_path, tmp_path_factory):
    """Checks the dataset, and gives the path of its file."""
    runs = tmp_path_factory.mktemp("runs")
    (runs / NAME).write_bytes(DATA)
    values = read_with_pin([runs / NAME], ENTRY)[1]

    def call(*addresses, mirror=None, name="toy", file=NAME, run="first"):
        entry = replace(ENTRY, addresses=list(addresses), file=file, values=values)
        _download.fetch(name, entry, tmp_path / "raw", mirror, runs / run)
        dataset = read_built_in(tmp_path / "raw" / name, entry)
        np.testing.assert_array_equal(dataset.features, [[1, 2], [4, 5]] * 250)
        np.testing.assert_array_equal(dataset.labels, [0, 1] * 250)
        return tmp_path / "raw" / name / file

    return call


@pytest.mark.parametrize(
    "body", [DATA, zipped(), tarred(), zipped(f"../../{NAME}")], ids=["plain", "zip", "tar", "path"]
)
def test_takes_the_file_plain_or_from_an_archive(serve, fetch, tmp_path, body):
    path = fetch(serve((200, body)).address)
    assert path.read_bytes() == DATA
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [tmp_path / "raw/toy" / NAME]


@pytest.mark.parametrize("first", [(502, b"bad gateway"), (200, DATA[:2000], len(DATA))], ids=["502", "truncated"])
def test_retries_a_passing_fault(serve, fetch, first):
    server = serve(first, (200, DATA))
    assert fetch(server.address).read_bytes() == DATA
    assert len(server.paths) == 2


@pytest.mark.parametrize(
    ("answer", "reason", "requests"),
    [
        ((502, b""), "HTTP 502", 3),
        ((404, b""), "HTTP 404", 3),
        ((200, DATA[:100], len(DATA)), "cut short", 3),
        ((200, DATA[:100]), "published values", 1),
        ((200, tarred()[:60]), "published values", 1),
        ((200, b"<!DOCTYPE html><p>Please log in"), "HTML page", 1),
    ],
)
def test_a_lasting_fault_is_named_and_nothing_is_written(serve, fetch, tmp_path, answer, reason, requests):
    server = serve(answer)
    with pytest.raises(SetupError, match=f"(?s)dataset toy.*{server.address}: .*{reason}.*raw/toy.*make demo"):
        fetch(server.address)
    assert len(server.paths) == requests
    assert not list(tmp_path.iterdir())


def test_a_certificate_must_be_trusted(serve, fetch, tmp_path, monkeypatch):
    authority = trustme.CA()
    server = serve((200, DATA), authority=authority)
    with pytest.raises(SetupError, match="certificate is not trusted"):
        fetch(server.address)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    assert fetch(server.address, run="second").read_bytes() == DATA


def test_a_silent_host_is_given_up_and_waited_for_once(fetch, monkeypatch):
    monkeypatch.setattr(_download, "TIMEOUT_SECONDS", 0.1)
    reasons = "/plain: timed out\n.*/zip: timed out, earlier in this run"
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(SetupError, match=reasons):
        fetch(*(f"http://127.0.0.1:{silent.getsockname()[1]}/{path}" for path in ("plain", "zip")))


def test_addresses_are_tried_in_order_and_a_file_in_place_comes_first(serve, fetch):
    mirror, first, second, unused = serve((404, b"")), serve((200, b"wrong")), serve((200, DATA)), serve((200, DATA))
    for _ in range(2):
        fetch(first.address, second.address, unused.address, mirror=f"{mirror.address}/copies/")
    assert mirror.paths == ["/copies/toy/the%20data%20%281%29.dat"] * 3
    assert [len(server.paths) for server in (first, second, unused)] == [1, 1, 0]


@pytest.mark.parametrize("spelling", [str, lambda path: path.as_uri()], ids=["path", "file://"])
def test_a_mirror_may_be_a_folder(fetch, tmp_path, spelling):
    (tmp_path / "my copies/toy").mkdir(parents=True)
    (tmp_path / "my copies/toy" / NAME).write_bytes(DATA)
    assert fetch(mirror=spelling(tmp_path / "my copies")).read_bytes() == DATA


def test_a_wrong_file_in_place_is_refused_and_kept(serve, fetch):
    path = fetch(serve((200, DATA)).address)
    edited = DATA.replace(b"5", b"5.1", 1)
    path.write_bytes(edited)
    with pytest.raises(SetupError, match="Move it away to have it fetched again") as refusal:
        fetch()
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == edited


def test_a_mirrors_password_stays_out_of_the_message(serve, fetch):
    with pytest.raises(SetupError) as refusal:
        fetch(mirror=serve((404, b"")).address.replace("//", "//user:secret@"))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \n\n"])
def test_a_copy_with_other_line_ends_is_the_same_dataset(fetch, tmp_path, line_end):
    (tmp_path / "raw/toy").mkdir(parents=True)
    (tmp_path / "raw/toy" / NAME).write_bytes(DATA.replace(b"\n", line_end))
    fetch()


@pytest.mark.parametrize("encoding", [None, "gzip"])
def test_a_gz_file_arrives_whether_or_not_the_server_calls_it_encoded(serve, fetch, encoding):
    server = serve((200, gzip.compress(DATA)), encoding=encoding)
    assert gzip.decompress(fetch(mirror=server.address, file="toy.gz").read_bytes()) == DATA


def test_a_host_that_is_down_is_tried_once_in_a_run(serve, fetch):
    down, copy = serve((503, b"")), serve((200, DATA))
    for name, run in [("a", "first"), ("b", "first"), ("c", "second")]:
        fetch(f"{down.address}/{name}", f"{down.address}/{name}.zip", copy.address, name=name, run=run)
    assert down.paths == ["/a"] * 3 + ["/c"] * 3


def test_a_missing_file_does_not_rule_out_its_host(serve, fetch):
    server = serve(*[(404, b"")] * 3, (200, DATA))
    assert fetch(f"{server.address}/old", f"{server.address}/new").read_bytes() == DATA
    assert server.paths[-1] == "/new"


def test_when_every_address_fails_the_message_says_what_to_fetch_from_where_and_to_where(serve, fetch, tmp_path):
    addresses = [f"{serve((status, b'')).address}/data" for status in (404, 503)]
    with pytest.raises(SetupError) as refusal:
        fetch(*addresses)
    expected = [f"Fetch the file {NAME}", *addresses, f"put it at {tmp_path / 'raw/toy' / NAME}"]
    assert [part for part in expected if part not in str(refusal.value)] == []
