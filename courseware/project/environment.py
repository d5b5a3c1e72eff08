"""What the site reads from its environment. docs/operations.md lists the variables."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

PROJECT_DIR = Path(__file__).resolve().parent
CHECKOUT = PROJECT_DIR.parent.parent
IN_CHECKOUT = (CHECKOUT / "manage.py").is_file() and (CHECKOUT / "pyproject.toml").is_file()
APART_MARK = "BASERATE_APART"
# Each has a data directory of its own.
APART_COMMANDS = ("demo", "preview")
NAMES = (
    *("BASERATE_DATA_DIR", "BASERATE_URL", "BASERATE_SECRET_KEY", "BASERATE_MAIL_URL", "BASERATE_MAIL_FROM"),
    *("BASERATE_NOTEBOOK_URL", "BASERATE_OIDC_ISSUER", "BASERATE_OIDC_CLIENT_ID", "BASERATE_OIDC_CLIENT_SECRET"),
    *("BASERATE_OIDC_NAME", "BASERATE_OIDC_LOGIN_CLAIM"),
    *("BASERATE_WEB_PROCESSES", "BASERATE_REQUESTS_A_MINUTE", "DATABASE_URL", "REDIS_URL"),
)
# Of another service. Only on this machine may it do without TLS.
SAFE_ADDRESS = re.compile(r"(https://[\w.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?([/?][!-~]*)?", re.ASCII)
MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


def set_apart(command: str) -> None:
    """Swap the real site's variables for a command's own. Call it before the settings are read."""
    directory = data_dir() / command
    for name in [name for name in os.environ if name.startswith("BASERATE_") or name in ("DATABASE_URL", "REDIS_URL")]:
        del os.environ[name]
    os.environ["BASERATE_DATA_DIR"] = os.environ[APART_MARK] = str(directory)


def is_apart() -> bool:
    return APART_MARK in os.environ


def check_spelling() -> None:
    """A misspelt variable would be ignored, and the site would quietly run on other data or another key."""
    known = {name.removeprefix("BASERATE_"): name for name in NAMES}
    for name in os.environ.keys() - {*NAMES, APART_MARK}:
        if name.startswith("BASERATE_") and (near := get_close_matches(name.removeprefix("BASERATE_"), known, 1, 0.75)):
            raise ImproperlyConfigured(f"{name} is not a setting. Did you mean {known[near[0]]}?")


def whole_number(name: str, default: int, most: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or not 1 <= int(text[:18]) <= most:
        raise ImproperlyConfigured(f"{name} must be a whole number from 1 to {most:,}, not {text!r}.")
    return int(text)


def data_dir() -> Path:
    default = CHECKOUT / "data" if IN_CHECKOUT else Path("~/.local/share/baserate")
    path = Path(os.environ.get("BASERATE_DATA_DIR") or default).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"BASERATE_DATA_DIR: cannot use {path} ({error.strerror}).") from error
    return path


def secret_key(directory: Path) -> str:
    if key := os.environ.get("BASERATE_SECRET_KEY"):
        if len(key) < 50 or len(set(key)) < 5:
            raise ImproperlyConfigured("BASERATE_SECRET_KEY must be 50 or more random characters.")
        return key
    path = directory / "secret-key"
    if not path.exists():
        # Linking a finished file lets exactly one of several starting processes choose the key.
        with tempfile.NamedTemporaryFile("w", dir=directory) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text()
    return path.read_text()


def database(directory: Path) -> dict:
    if url := os.environ.get("DATABASE_URL"):
        if not url.startswith(("postgres://", "postgresql://")):
            raise ImproperlyConfigured("DATABASE_URL must start with postgresql://. Leave it unset for SQLite.")
        try:
            found = dj_database_url.parse(
                url, "courseware.project.postgresql", conn_max_age=None, conn_health_checks=True
            )
        except ValueError as error:
            raise ImproperlyConfigured("DATABASE_URL is not a valid address.") from error
        if not found["NAME"]:
            raise ImproperlyConfigured("DATABASE_URL must end with the name of a database.")
        # Only the queries of courseware/prepared.py bind on the server, so only they are prepared there.
        return {**found, "OPTIONS": {"connect_timeout": 5, "prepare_threshold": 1, **found.get("OPTIONS", {})}}
    return {
        "ENGINE": "courseware.project.sqlite",
        "NAME": directory / "baserate.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once when another writer got in between.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # FULL makes a commit survive a power cut, which "Saved" promises. What is erased is overwritten.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    with suppress(ValueError):
        address = urlsplit(url)
        is_numbered = re.fullmatch(r"/?\d*", address.path) and address.port != 0
        if not url or (address.scheme in ("redis", "rediss") and address.hostname and is_numbered):
            return url
    raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:6379/0. Leave it unset to do without.")


def public_address() -> SplitResult | None:
    return _origin("BASERATE_URL", "https://labs.example.edu")


def notebook_address() -> SplitResult | None:
    if not (address := _origin("BASERATE_NOTEBOOK_URL", "https://notebooks.example.org")):
        return None
    site, host = public_address(), str(address.hostname)
    if not site or site.scheme != address.scheme:
        raise ImproperlyConfigured("BASERATE_NOTEBOOK_URL needs BASERATE_URL, and both start with https or with http.")
    if host.rstrip(".") in (site.hostname, "localhost", "127.0.0.1") or "*" in host.removeprefix("*."):
        raise ImproperlyConfigured("BASERATE_NOTEBOOK_URL needs a host name of its own, which may start with `*.`.")
    return address


def single_sign_on() -> dict[str, str]:
    given = {name.removeprefix("BASERATE_OIDC_").lower(): os.environ.get(name, "") for name in NAMES if "OIDC" in name}
    if not any(given.values()):
        return {}
    if missing := next((name for name in ("issuer", "client_id", "client_secret") if not given[name]), None):
        raise ImproperlyConfigured(f"Single sign-on also needs BASERATE_OIDC_{missing.upper()}.")
    if not SAFE_ADDRESS.fullmatch(given["issuer"]):
        raise ImproperlyConfigured("BASERATE_OIDC_ISSUER must look like https://login.example.edu.")
    issuer = given["issuer"].removesuffix("/.well-known/openid-configuration").rstrip("/")
    return given | {"issuer": issuer, "name": given["name"] or "your campus account"}


def _origin(name: str, example: str) -> SplitResult | None:
    url = os.environ.get(name)
    if not url:
        return None
    with suppress(ValueError):
        address = urlsplit(url)
        if (
            address.scheme in ("http", "https")
            and address.hostname
            and address.port != 0
            and not address.path.strip("/")
        ):
            return address
    raise ImproperlyConfigured(f"{name} must look like {example}, not {url!r}.")


def mail() -> dict[str, object]:
    """Django's e-mail settings. With no server, the site sends nothing and offers links to download instead."""
    if not (url := os.environ.get("BASERATE_MAIL_URL")):
        return {"EMAIL_HOST": ""}
    if not (sender := os.environ.get("BASERATE_MAIL_FROM")) or not public_address():
        raise ImproperlyConfigured("BASERATE_MAIL_URL also needs BASERATE_MAIL_FROM, and BASERATE_URL for the links.")
    with suppress(ValueError):
        address = urlsplit(url)
        if address.scheme in MAIL_PORTS and address.hostname:
            return {
                "EMAIL_HOST": address.hostname,
                "EMAIL_PORT": address.port or MAIL_PORTS[address.scheme],
                "EMAIL_HOST_USER": unquote(address.username or ""),
                "EMAIL_HOST_PASSWORD": unquote(address.password or ""),
                "EMAIL_USE_TLS": address.scheme == "smtp+tls",
                "EMAIL_USE_SSL": address.scheme == "smtps",
                "DEFAULT_FROM_EMAIL": sender,
            }
    raise ImproperlyConfigured("BASERATE_MAIL_URL must start with smtp+tls://, smtps:// or smtp://, and name a host.")
