"""Open a page in a headless browser, in a frame beside a script that measures it and posts what it saw."""

import html
import json
import os
import queue
import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil

PROGRAMS = {"chromium": shutil.which("chromium"), "firefox": shutil.which("firefox-esr") or shutil.which("firefox")}

_CHROMIUM = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
_CHROMIUM += " --disable-component-update --disable-sync --force-dark-mode --blink-settings=preferredColorScheme=0"
_HOST_PAGE = """<meta charset="utf-8"><script>
onload = async () => {{
  const page = frames[0], find = selector => page.document.querySelector(selector), seen = {{}};
  const all = selector => [...page.document.querySelectorAll(selector)];
  const box = selector => find(selector).getBoundingClientRect();
  const pause = () => new Promise(resume => setTimeout(resume, 100));
  try {{ {script} }} catch (error) {{ seen.error = String(error); }}
  fetch("/", {{method: "POST", body: JSON.stringify(seen)}});
}}
</script><body><iframe width="{width}" height="660" srcdoc="{page}"></iframe>"""


def chromium_command(folder, *options):
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    return [PROGRAMS["chromium"], *_CHROMIUM.split(), *as_root, f"--user-data-dir={folder / 'profile'}", *options]


def _firefox_command(folder, port):
    """The test's own server is its proxy, and refuses everything, so that Firefox reaches no other host."""
    preferences = {
        "network.proxy.type": 1,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": port for scheme in ("http", "ssl")},
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "layout.css.prefers-color-scheme.content-override": 0,
        "print.always_print_silent": True,
        "print_printer": "Mozilla Save to PDF",
        "print.printer_Mozilla_Save_to_PDF.print_to_file": True,
        "print.printer_Mozilla_Save_to_PDF.print_to_filename": str(folder / "page.pdf"),
    }
    (folder / "profile").mkdir()
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in preferences.items())
    (folder / "profile" / "user.js").write_text("".join(lines))
    return [PROGRAMS["firefox"], "--headless", "--no-remote", "--profile", folder / "profile"]


@contextmanager
def showing(browser, page, script, folder, width=390):
    """Yield what `script` put into `seen`, while the browser is still open."""
    posted = queue.Queue()
    host_page = _HOST_PAGE.format(script=script, width=width, page=html.escape(page.read_text("utf-8"))).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/" else 403)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(host_page if self.path == "/" else b"")

        def do_POST(self):
            if self.path == "/":
                posted.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_error(403)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        port = server.server_port
        command = chromium_command(folder) if browser == "chromium" else _firefox_command(folder, port)
        process = psutil.Popen(
            [*command, f"http://127.0.0.1:{port}/"], stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT
        )
        try:
            seen = posted.get(timeout=120)
            assert "error" not in seen, seen
            yield seen
        finally:
            for each in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()
            server.shutdown()
