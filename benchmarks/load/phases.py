"""What is asked of the site, in order, and the table that each phase prints."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any

import aiohttp

from benchmarks.load.arrivals import Timings, arrive, keep_pulse, space_out
from benchmarks.load.records import PASSWORD
from benchmarks.load.stage import Stage
from benchmarks.load.students import CSRF, MIX, Action, Student

EVERY = 10
SAVES = ("slide", "write")
GRADES = "/courses/load/gradebook/grades.csv"
NAMES = {
    "slide": "Release a slider",
    "write": "Save text",
    "record": "Record a run",
    "hint": "Take a hint",
    "open": "Open the lab",
    "simulate": "Start a job, to its result",
    "pulse": "Pulse",
    "hand_in": "Hand in",
    "export": "Export",
}


async def measure(stage: Stage) -> None:
    # As a proxy would, it keeps a pool of connections and drops one before the site does.
    pool, jar = aiohttp.TCPConnector(limit=0, keepalive_timeout=10), aiohttp.DummyCookieJar()
    options = {"auto_decompress": False, "headers": {"Accept-Encoding": "gzip"}}
    async with aiohttp.ClientSession(stage.site.url, connector=pool, cookie_jar=jar, **options) as http:
        students, assistant = [Student(http, *row) for row in stage.students], Student(http, *stage.assistant)
        await _sign_in(http, students[:300])
        await _lecture(stage, students, assistant)
        await _beside_slow_requests(http, students, assistant)
        highest = await _highest(lambda timings, rate: _class_at(timings, students, rate, 15), 180, 20)
        stored = stage.ask("print_stored()")
        assert [one.pk for one in students if stored[str(one.pk)] != one.acknowledged] == [], "Writes differ."
        print("\nEvery acknowledged answer, run, hint and submission is stored exactly once.")
        # Last, since the floor overwrites answers.
        await _cpu(stage, students)
        floor = await _highest(lambda timings, rate: arrive(timings, students, {Student.floor: 1}, rate, 6), 400, 50)
        print(f"\nHighest sustained: {highest:.0f} actions a second. Floor: {floor:.0f} requests.")
    assert not stage.site.crashes, stage.site.log


async def _class_at(timings: Timings, students: Sequence[Student], rate: float, seconds: float) -> None:
    space_out(students)
    await asyncio.gather(arrive(timings, students, MIX, rate, seconds), keep_pulse(timings, students, seconds))


async def _sign_in(http: Any, students: Sequence[Student]) -> None:
    async def sign_in(student: Student) -> None:
        cookie, form = {"Cookie": f"csrftoken={CSRF}"}, {"login": student.login, "password": PASSWORD}
        async with http.get("/accounts/login/") as page:
            await page.read()
        sent = {"data": form | {"csrfmiddlewaretoken": CSRF}, "headers": cookie, "allow_redirects": False}
        async with http.post("/accounts/login/", **sent) as response:
            assert "sessionid" in response.cookies, response.status

    start = time.perf_counter()
    await asyncio.gather(*map(sign_in, students))
    print(
        f"\n{len(students)} students who signed in at once from one address took {time.perf_counter() - start:.1f} s."
    )


async def _lecture(stage: Stage, students: Sequence[Student], assistant: Student) -> None:
    async def export(person: Student) -> None:
        await person.send("GET", GRADES)

    rate, first, last = len(students) / EVERY, Timings(), Timings()
    # The class arrives, which fills each process's caches.
    await arrive(opening := Timings(), students, {Student.open: 1}, len(students) / 30, 30)
    await _class_at(first, students, rate, 60)
    await asyncio.gather(
        _class_at(last, students, rate, 60),
        arrive(last, students, {Student.hand_in: 1}, len(students) / 60, 60),
        arrive(last, [assistant], {export: 1}, 1 / 5, 60),
    )
    print("\n| In ms | p50 | p99 | Last minute, p50 | p99 |\n|---|--:|--:|--:|--:|")
    for name, label in NAMES.items():
        cells = [
            f"{1000 * t.percentile(p, name):,.0f}" if name in t.seconds else "" for t in (first, last) for p in (50, 99)
        ]
        print(f"| {label} | {' | '.join(cells)} |")
    errors = opening.errors + first.errors + last.errors
    print(
        f"\nErrors: {len(errors)} {errors[:2]}. Under way, early and late in each minute: {first.queue}, {last.queue}."
    )
    print(f"Pulses a second: {len(first.seconds['pulse']) / 60:.0f}. Memory: {stage.megabytes():,.0f} MB.", flush=True)


async def _beside_slow_requests(http: Any, students: Sequence[Student], assistant: Student) -> None:
    async def upload(megabytes: int, pause: float) -> None:
        head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        tail, piece = b"\r\n--b--\r\n", b"\0" * 10**6

        async def body() -> AsyncIterator[bytes]:
            for part in (head, *[piece] * megabytes, tail):
                yield part
                await asyncio.sleep(pause)

        stated = {
            "Content-Type": "multipart/form-data; boundary=b",
            "Content-Length": str(len(head + tail) + megabytes * 10**6),
        }
        sent = {"data": body(), "headers": assistant.headers | stated, "allow_redirects": False}
        async with http.post("/courses/load/reports/", **sent) as response:
            assert response.status == 302, response.status

    async def exports() -> None:
        for _ in range(12):
            await assistant.send("GET", f"{GRADES}?layout=questions&excel=on")

    slow: dict[str, Callable[[], Awaitable[Any]]] = {
        "Nothing": lambda: asyncio.sleep(0),
        "Excel exports, one after another": exports,
        "A 240 MB upload": lambda: upload(240, 0),
        "Six uploads on slow lines": lambda: asyncio.gather(*(upload(4, 1) for _ in range(6))),
    }
    print("\n| 100 saves a second, in ms, beside | p50 | p99 | Slowest |\n|---|--:|--:|--:|")
    for name, request in slow.items():
        await asyncio.gather(request(), arrive(timings := Timings(), students, {Student.write: 1}, 100, 8))
        assert not timings.errors, timings.errors[0]
        print(f"| {name} | {' | '.join(f'{1000 * timings.percentile(p):,.0f}' for p in (50, 99, 100))} |", flush=True)


async def _cpu(stage: Stage, students: Sequence[Student]) -> None:
    """The three take turns, at one rate, so that idle work and a noisy moment cost them alike."""
    actions: dict[str, Action] = {"Lab page": Student.page, "Save": Student.write, "Floor": Student.floor}
    used, floored, others = dict.fromkeys(actions, 0.0), students[:500], students[500:]
    for _ in range(4):
        for name, action in actions.items():
            before = stage.cpu_seconds()
            await arrive(timings := Timings(), floored if name == "Floor" else others, {action: 1}, 250, 4)
            used[name] += (stage.cpu_seconds() - before) / 4
            assert not timings.errors, timings.errors[0]
    print("\n| CPU for one request | ms | Times the floor |\n|---|--:|--:|")
    for name, milliseconds in used.items():
        print(f"| {name} | {milliseconds:.2f} | {milliseconds / used['Floor']:.2f}× |", flush=True)


async def _highest(load: Callable[[Timings, float], Awaitable[None]], lowest: int, step: int) -> int:
    """Rises until there is an error, or the median action takes over a quarter of a second. 0 if it starts so."""
    sustained = 0
    for rate in range(lowest, lowest + 30 * step, step):
        await load(timings := Timings(), rate)
        if timings.errors or timings.percentile(50) > 0.25:
            break
        sustained = rate
    return sustained
