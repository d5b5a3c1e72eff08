"""Answers every request to the notebooks' host, where nothing else of the site exists."""

import mimetypes
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

from cachetools import LRUCache, cached
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.request import split_domain_port
from django.http.response import HttpResponseBase

from analytics import datasets
from labs.blocks.notebook import NOTEBOOK, Notebook
from labs.notebooks import exports, origins
from labs.versions import document_of

BRIDGE = "baserate-bridge"
SANDBOX = (
    "allow-scripts allow-same-origin allow-forms allow-modals allow-downloads "
    "allow-popups allow-popups-to-escape-sandbox"
)
# A browser runs these only under the right type, and the system's own list may lack them.
TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}


class NotebookMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        host, _ = split_domain_port(request.META.get("HTTP_HOST", ""))
        if not origins.is_notebook_host(host):
            return self.get_response(request)
        response = _answer(request, host) or HttpResponse("Not found.\n", status=404, content_type="text/plain")
        response["X-Content-Type-Options"] = "nosniff"
        # The address admits whoever has it.
        response["Referrer-Policy"] = "strict-origin"
        return response


def _answer(request: HttpRequest, host: str) -> HttpResponseBase | None:
    ticket, _, name = request.path[1:].partition("/")
    # A service worker could list, and outlast, other notebooks on a shared origin.
    if request.method not in ("GET", "HEAD") or "HTTP_SERVICE_WORKER" in request.META:
        return None
    if not (found := origins.admitted(host, ticket)):
        return None
    notebook = document_of(found[0].version).blocks.get(NOTEBOOK)
    if not isinstance(notebook, Notebook) or notebook.stamp != found[1]:
        return None
    if name == BRIDGE:
        response: HttpResponseBase | None = HttpResponse(Path(__file__).with_name("bridge.html").read_bytes())
    else:
        response = _file(_export(notebook.file.digest), name, request.headers.get("Accept-Encoding", ""))
    if response:
        response["Content-Security-Policy"] = _policy(notebook)
        response["Cache-Control"] = "private, max-age=604800" if name and name != BRIDGE else "no-store"
    return response


def _file(export: exports.Export, name: str, encodings: str) -> HttpResponseBase | None:
    if not (member := export.members.get(name) if name else export.page):
        return None
    path = Path(member.filename.lower())
    kind = TYPES.get(path.suffix) or mimetypes.types_map.get(path.suffix, "application/octet-stream")
    headers = {"Content-Type": kind + "; charset=utf-8" * kind.startswith("text/"), "Vary": "Accept-Encoding"}
    if member.compress_type == zipfile.ZIP_DEFLATED and "gzip" in encodings:
        body = export.gzipped(member)
        return HttpResponse(body, headers=headers | {"Content-Encoding": "gzip", "Content-Length": str(len(body))})
    pieces = iter(partial(export.archive.open(member).read, 2**16), b"")
    return StreamingHttpResponse(pieces, headers=headers | {"Content-Length": str(member.file_size)})


@cached(LRUCache(2 * exports.MAX_BYTES, getsizeof=lambda export: len(export.data)), lock=Lock())
def _export(digest: str) -> exports.Export:
    return exports.Export.of(datasets.read(digest))


def _policy(notebook: Notebook) -> str:
    sites = origins.site_origins()
    ours = {urlsplit(origin).hostname for origin in sites}
    hosts = " ".join(f"https://{host}" for host in (*exports.RUNTIME_HOSTS, *notebook.hosts) if host not in ours)
    return (
        f"default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval' {hosts}; form-action 'none'; "
        f"frame-ancestors 'self' {' '.join(sites)}; sandbox {SANDBOX}"
    )
