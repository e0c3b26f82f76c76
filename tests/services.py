"""The public services, as their documentation describes them, on a loopback server."""

import gzip
import io
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from guiltby.sources import web
from guiltby.sources.addresses import SERVICES, variable_for


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: int | None = None
    """Close the connection after this many bytes."""
    sized: bool = True


@dataclass
class Services:
    base: str = ""
    files: dict = field(default_factory=dict)
    """Path to bytes."""
    proteomes: dict = field(default_factory=dict)
    """Query to rows."""
    entries: dict = field(default_factory=dict)
    """(query, format) to a header and a list of entries."""
    faults: dict = field(default_factory=dict)
    """Part of an address to a list of functions; each spoils one reply."""
    repeat_header: bool = True
    requests: list = field(default_factory=list)
    pauses: list = field(default_factory=list)

    def answer(self, target, agent):
        self.requests.append(target)
        if not agent.startswith("Mozilla/5.0 (compatible; guiltby/"):
            return Reply(status=403)
        reply = self._reply(urlsplit(target).path, dict(parse_qsl(urlsplit(target).query)))
        for part, faults in self.faults.items():
            if part in target and faults:
                return faults.pop(0)(reply)
        return reply

    def _reply(self, path, query):
        if path == "/uniprot/proteomes/search":
            if "reference:true" in query["query"]:
                return Reply(b'{"messages": ["not a valid search field"]}', 400)
            rows = self.proteomes.get(query["query"], [])
            return Reply(lines("Proteome Id\tOrganism\tOrganism Id\tProtein count", *rows))
        if path == "/uniprot/uniprotkb/search":
            header, entries = self.entries.get((query["query"], query["format"]), ("", []))
            start = int(query.get("cursor", 0))
            end = start + min(int(query.get("size", 25)), 500)
            headers = {"X-Total-Results": len(entries), "X-UniProt-Release": "2026_03"}
            if end < len(entries):
                following = urlencode(query | {"cursor": end}, safe=",")
                headers["Link"] = f'<{self.base}{path}?{following}>; rel="next"'
            shown = [header] if header and (self.repeat_header or not start) else []
            return Reply(lines(*shown, *entries[start:end]), headers=headers)
        if path in self.files:
            return Reply(self.files[path], sized=not path.startswith("/biogrid"))
        return Reply(b"<html>Not found</html>", 404)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.services.answer(self.path, self.headers["User-Agent"])
        self.send_response(reply.status)
        length = {"Content-Length": len(reply.body)} if reply.sized else {}
        for name, value in (length | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.body[: reply.cut])

    def log_message(self, *_):
        pass


@contextmanager
def serving(cache):
    """Inside the block every service is this server, and pauses are recorded instead of taken."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        server.services = services = Services(f"http://127.0.0.1:{server.server_port}")
        for service in SERVICES:
            patch.setenv(variable_for(service), f"{services.base}/{service}")
        patch.setenv("no_proxy", "127.0.0.1")
        patch.setenv("GUILTBY_CACHE", str(cache))
        patch.setattr(web, "sleep", services.pauses.append)
        Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield services
        finally:
            server.shutdown()


def lines(*rows):
    return "".join(f"{row}\n" for row in rows).encode()


def gzipped(*rows):
    return gzip.compress(lines(*rows), mtime=0)


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()
