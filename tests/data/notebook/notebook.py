"""A notebook from before Baserate: it speaks the protocol itself, and knows nothing of the client."""

import asyncio
import json
from itertools import count

import js
from pyodide.ffi import create_proxy

tag = js.URLSearchParams.new(js.location.search).get("rl")
channel, numbers, replies = js.BroadcastChannel.new(f"radiant-lab-{tag}"), count(1), {}
channel.onmessage = create_proxy(lambda event: replies.update({json.loads(event.data)["id"]: json.loads(event.data)}))


def tell(op, **more):
    channel.postMessage(json.dumps({"id": (id := next(numbers)), "op": op, "from": "notebook", **more}))
    return id


async def ask(op, **more):
    id = tell(op, **more)
    async with asyncio.timeout(45):
        while id not in replies:
            await asyncio.sleep(0.02)
    return replies[id]
