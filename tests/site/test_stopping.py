import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import httpx
import psutil
import pytest

from tests.files import FIRST_LAB


@pytest.fixture
def restarted(site):
    yield site
    site.kill()
    site.start()


def test_killing_the_server_loses_no_acknowledged_save(restarted):
    course = restarted.course(FIRST_LAB)
    clients = [restarted.client(token, course, "first-lab") for token in restarted.students(course, 4)]

    def keep_saving(client, is_under_way):
        revision = client.post("attempt/runs/", json={"block": "call", "value": "same"}).json()["revision"]
        acknowledged = None
        with suppress(httpx.TransportError):
            for number in range(2_000):
                body = {"base_revision": revision, "answers": {"takeaway": str(number)}}
                revision, acknowledged = client.patch("attempt/", json=body).json()["revision"], number
                if number == 10:
                    is_under_way.set()
        return acknowledged

    events = [Event() for _ in clients]
    with ThreadPoolExecutor(len(clients)) as pool:
        saving = pool.map(keep_saving, clients, events)
        assert all(event.wait(60) for event in events)
        restarted.kill()
    restarted.start()
    for client, acknowledged in zip(clients, saving, strict=True):
        # The save that was in flight may have been committed too.
        assert int(client.get("attempt/").json()["answers"]["takeaway"]) - acknowledged in (0, 1)


@pytest.mark.parametrize(
    ("send", "number"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)], ids=["term", "^C"]
)
def test_the_server_stops_cleanly_and_leaves_no_process(restarted, send, number):
    process, before = restarted.process, restarted.log
    restarted.worker()
    started = psutil.Process(process.pid).children(recursive=True)
    with httpx.Client(trust_env=False) as open_tab:
        assert open_tab.get(f"{restarted.url}/healthz").text == "ok\n"
        send(process.pid, number)
        assert process.wait(60) == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    assert not [child for child in started if child.is_running()]
    restarted.process = None
    assert restarted.log == before


def test_a_new_server_can_take_the_port_as_soon_as_the_main_process_is_killed(site):
    greetings = site.log.count("Baserate is at")
    # A stalled request would keep an orphaned worker alive.
    with socket.create_connection(("127.0.0.1", site.port)) as stalled:
        stalled.sendall(b"GET /healthz HTTP/1.1\r\n")
        httpx.get(f"{site.url}/healthz", trust_env=False)
        site.process.kill()
        site.process.wait()
        site.start()
    assert site.log.count("Baserate is at") == greetings + 1


def test_a_request_that_is_under_way_is_finished_before_the_server_stops(restarted):
    course = restarted.course(FIRST_LAB)
    ada = restarted.client(*restarted.students(course, 1), course, "first-lab")

    def slowly():
        yield b'{"block": "call", '
        assert httpx.get(f"{restarted.url}/healthz", trust_env=False).is_success
        restarted.process.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            restarted.process.wait(3)
        yield b'"value": "same"}'

    assert ada.post("attempt/runs/", content=slowly(), headers={"Content-Type": "application/json"}).is_success
    assert restarted.process.wait(60) == 0
    restarted.process = None
