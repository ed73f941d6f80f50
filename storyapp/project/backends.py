"""Settings for the database and the queue: files in the data folder, or servers that machines share."""

from pathlib import Path
from typing import Any

import dj_database_url

from compute.errors import UserError

SQLITE_NAME = "storyreel.sqlite3"
WEEK = 7 * 24 * 3600
# Both ends drop a connection after 15 s without an answer, where TCP would wait for up to hours.
KEEPALIVES = {"keepalives_idle": 5, "keepalives_interval": 5, "keepalives_count": 2}
UNANSWERED_MS = 15_000
SERVER_OPTIONS = {
    **{f"tcp_{name}": value for name, value in KEEPALIVES.items()},
    "tcp_user_timeout": UNANSWERED_MS,
    # A process that hangs in mid-transaction blocks all the others.
    "idle_in_transaction_session_timeout": "120s",
}


def database_settings(url: str, home: Path) -> dict[str, Any]:
    return _postgres(url) if url else sqlite_settings(home / SQLITE_NAME)


def sqlite_settings(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        # Without IMMEDIATE, a transaction that reads and then writes fails at once under contention.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL",
        },
    }


def _postgres(url: str) -> dict[str, Any]:
    try:
        found = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    except ValueError:
        found = {}
    if found.get("ENGINE") != "django.db.backends.postgresql":
        raise UserError(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE. Unset it to use SQLite."
        )
    defaults = {
        "connect_timeout": 10,
        **KEEPALIVES,
        "tcp_user_timeout": UNANSWERED_MS,
        "options": " ".join(f"-c {name}={value}" for name, value in SERVER_OPTIONS.items()),
    }
    options: Any = found.get("OPTIONS", {})
    return found | {"ENGINE": "storyapp.project.postgres", "OPTIONS": defaults | options}


def queue_settings(redis_url: str) -> dict[str, Any]:
    if redis_url and not redis_url.startswith(("redis://", "rediss://", "unix://")):
        raise UserError("REDIS_URL must look like redis://HOST:6379/0. Unset it to queue in the database.")
    return {
        **({"redis": redis_url} if redis_url else {"orm": "default"}),
        "name": "storyreel",
        # django-q2 requires both. Each message turns the time-out off, and a repeated one does nothing.
        "timeout": WEEK,
        "retry": 2 * WEEK,
        # A worker that is not recycled keeps its models loaded.
        "recycle": 0,
        "ack_failures": True,
        # The Job table records outcomes.
        "save_limit": -1,
        "log_level": "WARNING",
    }
