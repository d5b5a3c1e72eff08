"""Lets a notebook that runs in Pyodide load, save and hand in through Baserate. Keep it beside the notebook.

Anywhere else, such as in `marimo edit`, nothing is loaded or saved, and `ok` is false.
"""

import asyncio
import json
import secrets
import sys
from typing import Any

Reply = dict[str, Any]
SECONDS = 45


class Lab:
    def __init__(self, tag: str | None, prefix: str = "radiant-lab-") -> None:
        """`tag` is the `rl` parameter of the page's address."""
        self._channel: Any = None
        self._waiting: dict[str, asyncio.Future[Reply]] = {}
        if tag and sys.platform == "emscripten":
            from js import BroadcastChannel
            from pyodide.ffi import create_proxy

            self._channel = BroadcastChannel.new(prefix + tag)
            self._channel.onmessage = create_proxy(self._hear)

    async def load(self) -> Reply:
        """`ok`, `state`, `locked`, `submitted` and `submittedAt`."""
        return {"state": {}, "locked": False, "submitted": False, "submittedAt": None} | await self._ask("load")

    def save(self, state: dict[str, Any]) -> None:
        """Call it on every change, with all the answers so far."""
        self._send(secrets.token_hex(8), "save", state=state)

    async def submit(self, state: dict[str, Any]) -> Reply:
        """`ok` and `submittedAt`, or else `locked` or `error`."""
        return await self._ask("submit", state=state)

    async def _ask(self, op: str, **more: Any) -> Reply:
        if self._channel is None:
            return {"ok": False, "error": "This notebook is not open in Baserate."}
        reply = self._waiting[id := secrets.token_hex(8)] = asyncio.get_running_loop().create_future()
        try:
            self._send(id, op, **more)
            return await asyncio.wait_for(reply, SECONDS)
        except TimeoutError:
            return {"ok": False, "error": "Baserate did not answer. Reload the page."}
        finally:
            del self._waiting[id]

    def _send(self, id: str, op: str, **more: Any) -> None:
        if self._channel is not None:
            # numpy's numbers and arrays have `tolist`.
            message = {"id": id, "op": op, "from": "notebook", **more}
            self._channel.postMessage(json.dumps(message, default=lambda value: value.tolist()))

    def _hear(self, event: Any) -> None:
        reply = json.loads(event.data)
        if (waiting := self._waiting.get(reply.get("id"))) and not waiting.done():
            waiting.set_result(reply)
