"""Finds the outside programs that some tests need, and starts them."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def find(*names, package, also=()):
    """A program's path. Where it is missing the test skips, except under CI, where it fails."""
    if found := next(filter(None, map(shutil.which, [*names, *also])), None):
        return Path(found)
    message = f"{names[0]} is not installed. On Debian: sudo apt install {package}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def chromium():
    chrome_on_macos = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    return find("chromium", "chromium-browser", "google-chrome", package="chromium", also=[chrome_on_macos])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Redis:
    """A server on a free port, which keeps nothing when it stops."""

    def __init__(self):
        self.program, self.port = find("redis-server", package="redis-server"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([self.program, *options], stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept connections" in line for line in self.process.stdout)

    def kill(self):
        self.process.kill()
        self.process.communicate()


@contextmanager
def postgresql():
    """A new cluster on a free port. Yields its address, less the name of a database."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    programs = find("initdb", package="postgresql", also=debian).resolve().parent
    # PostgreSQL refuses to run as root.
    owner = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="baserate-postgresql-") as directory:
        if owner:
            shutil.chown(directory, owner)

        def run(program, *args):
            command = [programs / program, "-D", f"{directory}/data", *args]
            subprocess.run(command, user=owner, cwd=directory, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run("initdb", "--username=baserate", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "--wait", f"--log={directory}/log", "-o", f"-h 127.0.0.1 -p {port} -k {directory}")
        try:
            yield f"postgresql://baserate@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
