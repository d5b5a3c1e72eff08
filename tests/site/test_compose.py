"""docker-compose.yml, with no Docker engine: Compose reads it, and its commands run as plain processes on loopback."""

import json
import os
import re
import secrets
import signal
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests import programs
from tests.files import JOBS_LAB, ROOT
from tests.live import until
from tests.programs import free_port


def config(**values):
    compose = programs.find("docker-compose", package="docker-compose")
    command = [compose, "--env-file", os.devnull, "--file", ROOT / "docker-compose.yml", "config", "--format", "json"]
    return subprocess.run(
        command, env={"PATH": os.environ["PATH"], **values}, capture_output=True, text=True, check=False
    )


def given(port=443):
    secret = {"BASERATE_SECRET_KEY": secrets.token_hex(32), "POSTGRES_PASSWORD": f"{secrets.token_hex(8)}@:/"}
    return {"BASERATE_URL": f"https://localhost:{port}", **secret}


@pytest.mark.parametrize("name", given())
def test_no_value_has_a_default(name):
    done = config(**{key: value for key, value in given().items() if key != name})
    assert (done.returncode != 0, name in done.stderr) == (True, True)


def test_every_service_is_checked_only_the_proxy_is_reachable_and_the_app_keeps_nothing():
    services = json.loads(config(**given()).stdout)["services"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == []
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert sorted(name for name, service in services.items() if "volumes" in service) == ["db", "proxy"]
    assert re.findall(r"(?m)^USER (\S+)", (ROOT / "Dockerfile").read_text()) == ["10001"]


class Stack:
    """Names and ports become loopback's, and each process gets a directory of its own, as a container would."""

    def __init__(self, directory, database):
        self.directory, self.processes, self.ports = (
            directory,
            [],
            {n: free_port() for n in ("443", "8000", "6379", "2019")},
        )
        self.services = json.loads(config(**given(self.ports["443"])).stdout)["services"]
        self.renamed = {
            "postgresql://baserate@db:5432/baserate": database.new_database(),
            "/etc/caddy/Caddyfile": str(directory / "Caddyfile"),
            "redis:6379": f"127.0.0.1:{self.ports['6379']}",
            "dynamic a web": "dynamic a localhost",
            "0.0.0.0": "127.0.0.1",
            "skip_install_trust": f"skip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {free_port()}",
            "$$": "$",
            **{port: str(own) for port, own in self.ports.items() if port != "443"},
        }
        (directory / "Caddyfile").write_text(self.local((ROOT / "deploy/Caddyfile").read_text()))

    def local(self, text):
        return re.sub("|".join(map(re.escape, self.renamed)), lambda found: self.renamed[found[0]], text)

    def env(self, name, copy):
        (home := self.directory / f"{name}-{copy}").mkdir(exist_ok=True)
        own = {"HOME": str(home), "BASERATE_DATA_DIR": str(home / "data")}
        own["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        listed = self.services[name].get("environment", {})
        return own | {
            key: self.local(value) if key in ("DATABASE_URL", "REDIS_URL") else value for key, value in listed.items()
        }

    def start(self, name, copy=1, *more):
        command, env = [*map(self.local, self.services[name]["command"]), *more], self.env(name, copy)
        with (self.directory / f"{name}.log").open("a") as log:
            options = {"env": env, "cwd": env["HOME"], "stdout": log, "stderr": log, "start_new_session": True}
            self.processes.append(process := subprocess.Popen(command, **options))
        return process

    def run(self, name, *command, copy=1):
        return subprocess.run(command, env=self.env(name, copy), capture_output=True, text=True, check=False)

    def is_healthy(self, name, copy=1):
        kind, *command = map(self.local, self.services[name]["healthcheck"]["test"])
        return not self.run(name, *["sh", "-c"] * (kind == "CMD-SHELL"), *command, copy=copy).returncode

    def baserate(self, *args):
        done = self.run("web", "baserate", *map(str, args))
        assert done.returncode == 0, done.stderr
        return done.stdout

    def log(self, name):
        return (self.directory / f"{name}.log").read_text()


@pytest.fixture
def stack(tmp_path):
    for program in ("caddy", "redis-server", "wget"):
        programs.find(program, package=program)
    yield (stack := Stack(tmp_path, programs.shared_postgresql()))
    for process in stack.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_the_services_serve_a_class_over_tls_and_any_copy_can_stand_in(stack):
    assert not stack.is_healthy("worker")
    stack.start("redis", 1, "--bind", "127.0.0.1")
    # All at once on an empty database, so that they race to migrate it.
    web, *_ = stack.start("web"), stack.start("worker"), stack.start("worker", 2), stack.start("proxy")
    for name in [("redis",), ("web",), ("worker",), ("worker", 2), ("proxy",)]:
        until(lambda name=name: stack.is_healthy(*name), 180)
    assert "no issues (0 silenced)" in stack.baserate("check", "--deploy")

    root = until(lambda: next((stack.directory / "proxy-1").rglob("root.crt"), None))
    address = f"https://localhost:{stack.ports['443']}"
    browser = httpx.Client(
        base_url=address, verify=ssl.create_default_context(cafile=root), trust_env=False, timeout=60
    )
    link = re.search(rf"{address}/setup/\S+", stack.log("web"))[0]
    assert "max-age=31536000" in browser.get(link).headers["Strict-Transport-Security"]
    form = {"login": "root", "password": "a long enough password", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert browser.post(link, data=form, headers={"Origin": address}).status_code == 302
    assert browser.get(link).status_code == 404

    for command in (["create_course", "ml"], ["load_lab", "ml", JOBS_LAB], ["enroll", "ml", "ada"]):
        stack.baserate(*command)
    ada, jobs = (
        {"Authorization": f"Token {stack.baserate('token', 'ada').strip()}"},
        "/api/v1/courses/ml/labs/jobs/attempt/jobs/",
    )
    assert browser.post(jobs, headers=ada, json={"block": "boot", "value": {"draw": 1}}).status_code == 200
    until(lambda: not browser.get(jobs, headers=ada).json()["jobs"])

    web.terminate()
    assert (web.wait(60), browser.get(link).status_code, link.split("/")[-2] in stack.log("proxy")) == (0, 502, False)
    stack.start("web", 2)
    until(lambda: stack.is_healthy("web", 2))
    assert (browser.get("/admin/").status_code, stack.log("web").count("/setup/")) == (200, 1)
