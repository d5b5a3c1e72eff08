"""gunicorn's threaded worker, with one thread set aside for students' quick requests.

Threads that share an interpreter slow each other down, and each holds the database's locks for longer. So the quick
requests go one after another, and the other threads take whatever could hold them up: exports, uploads and slow lines.
"""

import re
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

QUICK = re.compile(rb"[A-Z]+ (/api/v1/courses/\S+/attempt/|/courses/[^/ ]+/labs/[^/ ]+/[ ?])")
LENGTH = re.compile(rb"(?i)\r\ncontent-length: *(\d{1,9})|\r\ntransfer-encoding:")
MOST_BYTES = 2**15
# In seconds. After this, as when it waits for a lock on the class, new requests go round it.
STUCK_AFTER = 0.1


class Worker(ThreadWorker):
    lane: ThreadPoolExecutor
    busy_since = 0.0

    def init_process(self) -> None:
        self.lane = ThreadPoolExecutor(max_workers=1, thread_name_prefix="quick")
        super().init_process()

    def enqueue_req(self, conn: Any) -> None:
        if (self.busy_since and monotonic() > self.busy_since + STUCK_AFTER) or not _is_quick_and_whole(conn.sock):
            super().enqueue_req(conn)
        else:
            finish = partial(self.method_queue.defer, self.finish_request, conn)
            self.lane.submit(self._handle_timed, conn).add_done_callback(finish)

    def _handle_timed(self, conn: Any) -> Any:
        self.busy_since = monotonic()
        try:
            return self.handle(conn)
        finally:
            self.busy_since = 0.0


def _is_quick_and_whole(sock: socket.socket) -> bool:
    """Only a guess at where to send it. gunicorn's parser then reads it as usual."""
    try:
        arrived = sock.recv(MOST_BYTES, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError:
        return False
    head, end, body = arrived.partition(b"\r\n\r\n")
    stated = LENGTH.search(head)
    return bool(end and QUICK.match(head) and (not stated or (stated[1] and int(stated[1]) <= len(body))))
