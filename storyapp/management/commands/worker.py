import os
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from storyapp.jobs.supervisor import Supervisor
from storyapp.management.daemon import DaemonCommand
from storyapp.models import Job
from storyapp.services.storage.moving import require_shared_folder


class Command(DaemonCommand):
    help = "Run jobs until Ctrl-C, for a server that uses the same database and data folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--lane",
            action="append",
            choices=Job.Lane.values,
            help="take only this kind of work; may be repeated (all)",
        )
        # `serve` gives its process id, so that its workers end with it however it ends.
        parser.add_argument("--server", type=int, help=SUPPRESS)

    def handle(self, *args: Any, lane: list[str] | None, server: int | None, **options: Any) -> None:
        require_shared_folder()
        self.prepare()
        if not server:
            self.announce("Storyreel is waiting for jobs.")
        supervisor = Supervisor(lane or Job.Lane.values)
        supervisor.run_while(lambda: not self.is_stopped and server in (None, os.getppid()))
