"""One JSON object for each line of the log. No line holds an answer, a token or a link that signs someone in."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

from django.db import InterfaceError, OperationalError

# Their messages are about the machine. Any other's may quote what a person sent.
SAFE_TO_QUOTE = (OSError, OperationalError, InterfaceError, ImportError)
ADDRESS = re.compile(r"(?<![\w.])/(?:invitations|accounts/reset|setup|errands|images)/\S*|\?\S+=\S*")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _message(record),
        }
        if request := getattr(record, "request", None):
            match = getattr(request, "resolver_match", None)
            line |= {
                "method": request.method,
                "route": match and match.route,
                "status": vars(record).get("status_code"),
            }
        if error:
            said = f": {str(error).partition(chr(10))[0]}" if isinstance(error, SAFE_TO_QUOTE) else ""
            frames = traceback.extract_tb(error.__traceback__)
            line |= {
                "error": type(error).__name__ + said,
                "stack": [f"{f.filename}:{f.lineno} {f.name}" for f in frames],
            }
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    if hasattr(record, "request"):
        return "A request failed."
    # These libraries put the error's own words, or the line that a client sent, into the message.
    if record.name.startswith("celery") and record.exc_info:
        return "A task failed."
    if record.name.startswith("gunicorn") and record.getMessage().startswith("Invalid request"):
        return "A client sent something that is not HTTP."
    return ADDRESS.sub("[hidden]", record.getMessage())
