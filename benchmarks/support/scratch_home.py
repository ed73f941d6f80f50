"""Starts Django on an empty data folder, so that a benchmark is cold and touches nobody's data."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

import django

from storyapp.project.command import let_threads_sleep


def start_django(home: str | None = None) -> None:
    """A named data folder is kept, with the model replies in it."""
    if not home:
        home = tempfile.mkdtemp(prefix="storyreel-benchmark-")
        atexit.register(shutil.rmtree, home, ignore_errors=True)
    let_threads_sleep()
    os.environ.update(STORYREEL_HOME=home, DJANGO_SETTINGS_MODULE="storyapp.project.settings")
    django.setup()
    from storyapp.services.storage.database import prepare_database

    prepare_database()


def footage_folder(name: str) -> Path:
    if not (data := os.environ.get("STORYREEL_TEST_DATA")):
        sys.exit("This benchmark needs real footage: set STORYREEL_TEST_DATA to its folder.")
    return Path(data, "footage", name).resolve()
