"""Jobs on a real worker: the one that `serve` starts, and Celery's own command on Redis and PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.files import JOBS_LAB
from tests.live import until

LONG = {"forest": "large"}


def students(site, count):
    course = site.course(JOBS_LAB)
    return [site.client(token, course, "jobs") for token in site.students(course, count)]


def start(client, block, **value):
    assert client.post("attempt/jobs/", json={"block": block, "value": value}).status_code == 200


def standing(client, block):
    return client.get("attempt/jobs/").json()["jobs"].get(block)


def output(client, block):
    until(lambda: standing(client, block) is None)
    return next(found for found in client.get("attempt/").json()["blocks"] if found["id"] == block)["output"]


def computing(site):
    """The job's own process, which is a child of the worker's fork server."""
    return until(lambda: [job for child in site.worker().children() for job in child.children()])[0]


def latest_job(site):
    fields = "Job.objects.values_list('state', 'claims').latest('queued_at')"
    return site.script(f"from analytics.models import Job; print(*{fields})")


def test_students_who_ask_at_once_share_one_computation(each_broker):
    clients = students(each_broker, 24)
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda client: start(client, "leak", forest="small", again=1), clients))
    outputs = [output(client, "leak") for client in clients]
    assert outputs[0]
    assert outputs == [outputs[0]] * len(clients)
    assert latest_job(each_broker) == "done 1"


def test_a_job_survives_a_killed_worker(each_broker):
    [client] = students(each_broker, 1)
    start(client, "leak", **LONG, again=2)
    orphan = computing(each_broker)
    each_broker.kill_worker()
    until(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE)
    assert output(client, "leak")
    assert latest_job(each_broker) == "done 2"


def test_a_job_whose_process_keeps_being_killed_fails_with_a_message(site):
    [client] = students(site, 1)
    start(client, "leak", **LONG, again=3)
    for _ in range(3):
        process = computing(site)
        process.kill()
        until(lambda process=process: not process.is_running())
    until(lambda: standing(client, "leak")["state"] == "failed")
    assert "stopped its worker 3 times" in standing(client, "leak")["error"]


def test_cancelling_stops_the_computation(each_broker):
    [client] = students(each_broker, 1)
    start(client, "leak", **LONG, again=4)
    process = computing(each_broker)
    assert client.delete("attempt/jobs/?block=leak").json()["jobs"] == {}
    until(lambda: not process.is_running())
    assert latest_job(each_broker) == "cancelled 1"


@pytest.mark.usefixtures("redis_site")
def test_a_job_asked_for_while_redis_is_down_runs_when_it_is_back(redis, redis_site):
    [client] = students(redis_site, 1)
    redis.kill()
    try:
        start(client, "boot", draw=7)
    finally:
        redis.start()
    assert output(client, "boot")
