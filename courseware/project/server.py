"""The web server behind `serve` and `demo`."""

import gc
import os
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import nullcontext
from io import BytesIO
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn import glogging
from gunicorn.app.base import BaseApplication

from courseware.project import static_files, supervisor
from courseware.refusals import Invalid

DEFAULT_PORT = 8000
# Longer than a page's pulse, and than the proxy keeps a connection.
KEEP_ALIVE = 15
CONNECTIONS = 4_000
DRAIN = 30
# More than a request makes, so that its objects are freed by their counts before a collection looks at them.
YOUNG_OBJECTS = 20_000


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Invalid(f"Cannot listen on {host} port {port}: {error}. Choose another with --port.") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class Handler(WSGIHandler):
    def __call__(self, environ: Any, start_response: Any) -> Any:
        # Django takes a body of unstated length, which some clients and proxies send, for an empty one.
        if "HTTP_TRANSFER_ENCODING" in environ:
            body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
            environ |= {"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        if settings.SECURE_SSL_REDIRECT:
            # Only a proxy that says so has taken a request in the clear. Asking for more would loop with some.
            environ["wsgi.url_scheme"] = "http" if environ.get("HTTP_X_FORWARDED_PROTO") == "http" else "https"
        return super().__call__(environ, start_response)


class Logger(glogging.Logger):
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers, self.error_log.propagate = [], True


def _open_files() -> int:
    """Raises the limit, which is often 1,024, as far as is needed and allowed."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < 2 * CONNECTIONS:
        soft = min(hard, 2 * CONNECTIONS) if hard > 0 else 2 * CONNECTIONS
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return soft if soft > 0 else 2 * CONNECTIONS


def _follow_parent(read_end: int, write_end: int) -> None:
    """Make a worker stop when its parent says so or dies, which closes the pipe."""

    def wait() -> None:
        os.read(read_end, 1)
        # An orphan would keep the port from a server that is started again at once.
        os._exit(1)

    # Ctrl+C reaches every process. A worker that stopped by itself would be hit by its parent's signal too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.close(write_end)
    Thread(target=wait, daemon=True).start()


class Server(BaseApplication):
    def __init__(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        lifeline = os.pipe()
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": settings.WEB_PROCESSES,
            "threads": settings.WEB_THREADS,
            "worker_connections": min(CONNECTIONS, _open_files() - 200),
            "worker_class": "courseware.project.lanes.Worker",
            "preload_app": True,
            "keepalive": KEEP_ALIVE,
            "graceful_timeout": DRAIN,
            "loglevel": "warning",
            "logger_class": Logger,
            "control_socket_disable": True,
            "when_ready": lambda arbiter: on_ready(),
            "post_worker_init": lambda worker: _follow_parent(*lifeline),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        # Import every page before the fork, so that workers share the memory and the first request is quick.
        get_resolver().url_patterns  # noqa: B018
        connections.close_all()
        handler = Handler()
        # All of that lives for good. Collections would walk it, stalling requests and unsharing its memory.
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        return handler


def serve(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve the site until the process is told to stop. Without Redis, also run the worker."""
    if not settings.PUBLIC_ADDRESS and listener.getsockname()[0] not in ("127.0.0.1", "::1"):
        # The operator asked to be reached over the network, and has not said by which name.
        settings.ALLOWED_HOSTS = ["*"]
    static_files.collect()
    with nullcontext() if settings.REDIS_URL else supervisor.running():
        Server(listener, on_ready).run()
