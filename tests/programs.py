"""Finds the outside programs that some tests need, and starts them."""

import atexit
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import psycopg
import pytest

ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"


def find(*names, package, also=()):
    """A program's path. Where it is missing the test skips, except under CI, where it fails."""
    if found := next(filter(None, map(shutil.which, [*names, *also])), None):
        return Path(found)
    return lack(f"{names[0]} is not installed. On Debian: sudo apt install {package}")


def lack(message):
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def chromium():
    chrome_on_macos = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    return find("chromium", "chromium-browser", "google-chrome", package="chromium", also=[chrome_on_macos])


def pyodide(directory):
    """Python for a browser, from npm. Returns the folder that holds it."""
    command = [find("npm", package="npm"), "install", "--prefix", directory, "--ignore-scripts", "pyodide@314.0.8"]
    if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        lack(f"npm could not fetch Pyodide: {done.stderr[-300:]}")
    return directory / "node_modules/pyodide"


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


class PostgreSQL:
    """A new cluster on a free port. `url` is its address, less the name of a database."""

    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        self.programs, self.port = find("initdb", package="postgresql", also=debian).resolve().parent, free_port()
        self.url, self._numbers = f"postgresql://baserate@127.0.0.1:{self.port}", itertools.count(1)
        # PostgreSQL refuses to run as root.
        self.owner = "nobody" if os.geteuid() == 0 else None

    def __enter__(self):
        self.directory = tempfile.mkdtemp(prefix="baserate-postgresql-")
        if self.owner:
            shutil.chown(self.directory, self.owner)
        self._run("initdb", "--username=baserate", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.crash(check=False)
        shutil.rmtree(self.directory)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.directory} -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", f"--log={self.directory}/log", "-o", options)

    def crash(self, check=True):
        """It recovers from its log at the next start."""
        self._run("pg_ctl", "stop", "--mode=immediate", check=check)

    def new_database(self):
        name = f"site_{next(self._numbers)}"
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"

    def _run(self, program, *args, check=True):
        command = [self.programs / program, "-D", f"{self.directory}/data", *args]
        subprocess.run(command, user=self.owner, cwd=self.directory, check=check, stdout=subprocess.DEVNULL)


@cache
def shared_postgresql():
    """One cluster for the whole run."""
    cluster = PostgreSQL().__enter__()
    atexit.register(cluster.__exit__)
    return cluster
