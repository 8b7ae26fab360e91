"""Stand-ins for the download host, so that no test reaches for the real one."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def offline(monkeypatch, folder):
    """An empty folder of corpora, and a mirror that refuses every connection."""
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AMRLIT_DATA", str(folder))
        monkeypatch.setenv("AMRLIT_MIRROR", f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = self.path.removeprefix("/")
        self.server.asked.append(address)
        if address not in self.server.files:
            return self.send_error(404)
        body = self.server.files[address]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.breaks_off_at])

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    """A mirror that serves its `files`, by address, and notes what it is `asked` for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.breaks_off_at = {}, [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("AMRLIT_MIRROR", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()
