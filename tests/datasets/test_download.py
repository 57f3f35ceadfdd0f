"""Downloads, against servers on loopback only."""

import hashlib
import io
import socket
import ssl
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from smilebench._errors import SetupError
from smilebench.datasets import _download

DATA = b"1 2 3\n" * 500
NAME = "the data (1).dat"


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
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def direct_and_quick(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(_download, "_RETRY_PAUSES", (0, 0))


@pytest.fixture
def serve():
    servers = []

    def start(*answers, authority=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answers, server.paths = answers, []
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
def fetch(tmp_path):
    def call(*addresses, mirror=None):
        entry = {"file": NAME, "sha256": hashlib.sha256(DATA).hexdigest(), "addresses": addresses}
        return _download.fetch("toy", entry, tmp_path / "raw", mirror)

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
        ((404, b""), "HTTP 404", 1),
        ((200, DATA[:100], len(DATA)), "cut short", 3),
        ((200, DATA[:100]), "SHA-256", 1),
        ((200, tarred()[:60]), "SHA-256", 1),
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
    assert fetch(server.address).read_bytes() == DATA


def test_a_silent_source_is_given_up(fetch, monkeypatch):
    monkeypatch.setattr(_download, "PATIENCE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(SetupError, match="timed out"):
        fetch(f"http://127.0.0.1:{silent.getsockname()[1]}")


def test_sources_are_tried_in_order_and_a_file_in_place_comes_first(serve, fetch):
    mirror, first, second, unused = serve((404, b"")), serve((200, b"wrong")), serve((200, DATA)), serve((200, DATA))
    for _ in range(2):
        fetch(first.address, second.address, unused.address, mirror=f"{mirror.address}/copies/")
    assert mirror.paths == ["/copies/toy/the%20data%20%281%29.dat"]
    assert [len(server.paths) for server in (first, second, unused)] == [1, 1, 0]


def test_a_mirror_may_be_a_folder(fetch, tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / NAME).write_bytes(DATA)
    assert fetch(mirror=str(tmp_path)).read_bytes() == DATA


def test_a_wrong_file_in_place_is_refused_and_kept(serve, fetch):
    path = fetch(serve((200, DATA)).address)
    path.write_bytes(b"edited")
    with pytest.raises(SetupError, match="not the published file"):
        fetch()
    assert path.read_bytes() == b"edited"


def test_a_mirrors_password_stays_out_of_the_message(serve, fetch):
    with pytest.raises(SetupError) as refusal:
        fetch(mirror=serve((404, b"")).address.replace("//", "//user:secret@"))
    assert "secret" not in str(refusal.value)
