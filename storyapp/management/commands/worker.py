import os
import signal
import sys
from typing import Any

from django.core.management.base import BaseCommand
from django_q.cluster import Cluster

# Models take every core; pages and participants' answers must still come first.
NICENESS = 5


class Command(BaseCommand):
    help = "Run one lane's jobs until standard input closes. `serve` starts this."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        if os.getpgrp() != os.getpid():
            os.setpgid(0, 0)
        os.nice(NICENESS)
        Cluster().start()
        # The pipe closes however the server ends, so no worker outlives it.
        sys.stdin.read()
        os.killpg(0, signal.SIGKILL)
