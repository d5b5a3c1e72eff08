"""The job table, its leases and the limits on a job."""

import math
import os
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from analytics.jobs import isolation, leases, queue, working
from analytics.jobs.kinds import KINDS
from analytics.jobs.packing import pack, unpack
from analytics.metrics import Undefined
from analytics.models import Job, JobData
from courseware.refusals import TooMany
from tests.analytics.unruly import Unruly


@pytest.fixture(autouse=True)
def unruly(monkeypatch):
    monkeypatch.setitem(KINDS, Unruly.kind, Unruly)


@pytest.fixture
def ada(room):
    return room.seat("ada")


def ask(seat, slot="a", now=None, **inputs):
    return queue.request(seat=seat, slot=slot, spec=Unruly(**inputs), now=now or timezone.now())


def worked(job):
    working.work()
    return Job.objects.get(pk=job.pk)


def test_a_job_runs_in_a_process_of_its_own_and_keeps_only_its_output(ada):
    job = worked(ask(ada, number=21))
    output = queue.output_of(job.key)
    assert (job.state, job.progress, output["doubled"]) == ("done", 1, 42)
    assert output["process"] != os.getpid()
    assert not JobData.objects.get().input


def test_a_class_that_asks_for_one_job_causes_one_computation(room):
    seats = [room.seat(f"student-{number}") for number in range(300)]
    jobs = [ask(seat, number=1) for seat in seats[:200]]
    working.work()
    assert {ask(seat, number=1).state for seat in seats[200:]} == {"done"}
    assert (worked(jobs[0]).claims, Job.objects.count()) == (1, 1)


def test_a_job_is_cancelled_only_when_its_last_watcher_leaves(room, ada):
    bob = room.seat("bob")
    job, _ = ask(ada), ask(bob)
    lease = leases.claim(timezone.now())
    queue.detach(seat=ada, slot="a")
    assert lease.renew(0.5, timezone.now())
    queue.detach(seat=bob, slot="a")
    assert not lease.renew(0.6, timezone.now())
    lease.finish(b"late", timezone.now())
    assert (worked(job).state, JobData.objects.count()) == ("cancelled", 0)
    assert worked(ask(ada)).state == "done"


def test_asking_again_in_a_slot_replaces_the_earlier_job(ada):
    for number in range(10):
        last = ask(ada, number=number)
    assert list(Job.objects.filter(state="queued")) == [last]


def test_one_person_cannot_fill_the_queue_but_can_join_others(room, ada):
    for number in range(queue.MAX_UNFINISHED):
        ask(ada, f"slot-{number}", number=number)
    with pytest.raises(TooMany, match="already have 3 jobs"):
        ask(ada, "more", number=9)
    assert Job.objects.count() == queue.MAX_UNFINISHED
    theirs = ask(room.seat("bob"), number=9)
    assert queue.status(ask(ada, "more", number=9)) == {"state": "queued", "progress": 0, "ahead": 3, "error": ""}
    assert worked(theirs).state == "done"
    assert ask(ada, "more", number=10).state == "queued"


def test_a_quiet_worker_loses_its_job_and_can_write_nothing(ada):
    job, now = ask(ada), timezone.now()
    first = leases.claim(now)
    assert leases.claim(now + leases.LEASE - timedelta(seconds=1)) is None
    second = leases.claim(now + leases.LEASE + timedelta(seconds=1))
    first.finish(pack({"from": "first"}), now)
    first.fail("Too late.", now)
    second.finish(pack({"from": "second"}), now)
    assert unpack(JobData.objects.get(job=job).output) == {"from": "second"}


@pytest.mark.parametrize(
    ("does", "message"),
    [
        ("hang", "longer than its 3 seconds"),
        ("hoard", "more than its 300 MB"),
        ("overflow", "over 50 MB"),
        ("refuse", "There are no positives."),
        ("crash", "a fault of the site's"),
        ("die", "stopped its worker 3 times"),
    ],
)
def test_a_job_that_goes_wrong_fails_with_the_cause_and_the_next_one_runs(ada, does, message):
    bad, good = ask(ada, does=does), ask(ada, "b")
    assert message in worked(bad).error
    assert (worked(bad).state, worked(good).state) == ("failed", "done")


def test_a_failure_stands_for_a_while_and_is_then_tried_again(ada):
    assert worked(ask(ada, does="refuse")).state == ask(ada, does="refuse").state == "failed"
    later = timezone.now() + queue.FAILURE_STANDS + timedelta(seconds=1)
    assert ask(ada, now=later, does="refuse").state == "queued"


def test_progress_is_reported_and_a_job_that_nobody_wants_is_stopped():
    assert isolation.run(Unruly(does="hang"), {}, lambda share: share < 0.5) is None


columns = arrays.arrays(st.sampled_from([np.float64, np.int64, np.bool_]), arrays.array_shapes(min_side=0, max_dims=2))
words = st.lists(st.text(), max_size=4).map(lambda items: np.array(items, dtype=object))
leaves = st.one_of(st.none(), st.booleans(), st.floats(), st.text(), st.integers(-(2**63), 2**63), columns, words)


@given(st.recursive(leaves, lambda inner: st.dictionaries(st.text(), inner, max_size=3), max_leaves=6))
def test_what_is_packed_comes_back_the_same(value):
    np.testing.assert_equal(unpack(pack(value)), value)
    assert pack(unpack(pack(value))) == pack(value)


def test_an_undefined_value_keeps_its_reason():
    auc = unpack(pack({"auc": Undefined("there are no negatives")}))["auc"]
    assert math.isnan(auc)
    assert auc.reason == "there are no negatives"
