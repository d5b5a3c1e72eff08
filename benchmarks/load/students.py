"""A student who makes the requests that the lab's page makes, and remembers what was acknowledged."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import Any

from benchmarks.load.records import FIRST_LINES

PAGE = "/courses/load/labs/lab-0/"
API = f"/api/v1{PAGE}attempt/"
CSRF = "c" * 32


class Student:
    def __init__(self, http: Any, login: str, session: str, pk: int, key: str, revision: int) -> None:
        self.http, self.login, self.pk, self.revision, self.random = http, login, pk, revision, random.Random(pk)
        self.headers = {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF, "X-Attempt": key}
        self.untried = self.random.sample([t for n in range(101) if (t := n / 100) not in FIRST_LINES], 98)
        self.acknowledged: dict[str, Any] = {
            "answers": {"line": {"t": FIRST_LINES[-1]}},
            "runs": list(FIRST_LINES),
            "hints": 0,
            "submissions": [],
        }
        self.wrote = self.had_news = time.monotonic()
        self.delay = 0.0
        # A page sends one write at a time.
        self.turn = asyncio.Lock()

    async def send(self, method: str, path: str, body: Any = None, **headers: str) -> Any:
        asked = time.monotonic()
        async with self.http.request(method, path, json=body, headers=self.headers | headers) as response:
            data = await response.read()
            if response.status >= 300:
                raise RuntimeError(f"{response.status} from {method} {path}: {data[:200]!r}")
            self.delay = self.delay if path == PAGE else time.monotonic() - asked
            self.wrote = self.wrote if method == "GET" else time.monotonic()
            is_plain_json = response.content_type == "application/json" and "Content-Encoding" not in response.headers
            answer = await response.json() if is_plain_json else {}
            self.revision = max(self.revision, answer.get("revision", 0)) if path.startswith(API) else self.revision
            return answer

    @property
    def is_pulse_due(self) -> bool:
        """By the page's own rule, in lab.js."""
        now = time.monotonic()
        return now - self.had_news > (60 if now - self.wrote < 15 or self.delay > 0.5 else 10)

    async def page(self) -> None:
        self.had_news = time.monotonic()
        await self.send("GET", PAGE)

    async def pulse(self) -> None:
        self.had_news = time.monotonic()
        await self.send("GET", f"{API}pulse/")

    async def open(self) -> None:
        await self.page()
        await self.send("GET", f"{API}frames/?block=line")

    async def _save(self, **answers: Any) -> None:
        await self.send("PATCH", API, {"base_revision": self.revision, "answers": answers})
        self.acknowledged["answers"] |= answers

    async def slide(self) -> None:
        await self._save(line={"t": self.random.randrange(101) / 100})

    async def write(self) -> None:
        await self._save(takeaway=f"A sentence or two, {self.random.random()}. " * 6)

    async def record(self) -> None:
        value = {"t": self.untried.pop()}
        await self.send("POST", f"{API}runs/", {"block": "line", "value": value, "base_revision": self.revision})
        self.acknowledged["runs"].append(value["t"])
        self.acknowledged["answers"]["line"] = value
        await self.page()

    async def hint(self) -> None:
        """The ladder opens at three, five and seven runs."""
        rung = min(self.acknowledged["hints"] + 1, (len(self.acknowledged["runs"]) - 1) // 2, 3)
        await self.send("POST", f"{API}hints/", {"block": "line", "rung": rung})
        self.acknowledged["hints"] = rung
        await self.page()

    async def simulate(self) -> None:
        answer = await self.send("POST", f"{API}jobs/", {"block": "boot", "value": {"draw": self.random.randint(1, 4)}})
        while answer["jobs"]:
            if answer["jobs"]["boot"]["state"] == "failed":
                raise RuntimeError(answer["jobs"]["boot"]["error"])
            await asyncio.sleep(0.5)
            answer = await self.send("GET", f"{API}jobs/")
        await self.page()

    async def hand_in(self) -> None:
        await self.send("POST", f"{API}submissions/", {"base_revision": self.revision}, **{"Idempotency-Key": "last"})
        self.acknowledged["submissions"].append(self.acknowledged["answers"].get("takeaway"))
        await self.page()

    async def floor(self) -> None:
        await self.send(
            "PATCH",
            f"/api/v1/courses/load/floor/attempt/{self.pk}/",
            {"answers": {"takeaway": "A sentence or two. " * 10}},
        )


Action = Callable[[Student], Awaitable[None]]
# In every 100 actions.
MIX: dict[Action, int] = {
    Student.slide: 35,
    Student.write: 30,
    Student.record: 18,
    Student.hint: 7,
    Student.open: 5,
    Student.simulate: 5,
}
