import signal
import sys

from django.core.management.base import BaseCommand
from django_q.brokers import get_broker

from compute.errors import UserError
from storyapp.management.base import StoryreelCommand
from storyapp.services.storage.database import prepare_database


class DaemonCommand(BaseCommand):
    """A command that runs until it is stopped."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = StoryreelCommand.suppressed_base_arguments
    is_stopped = False

    def prepare(self) -> None:
        # Set by hand, because a shell's background jobs start with Ctrl-C ignored.
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, self._stop)
        prepare_database()
        try:
            get_broker().queue_size()
        except Exception as error:
            raise UserError(f"The queue at REDIS_URL cannot be reached: {error}") from error

    def _stop(self, *_: object) -> None:
        # Python drops an exit that is raised in a finalizer, so loops check this too.
        self.is_stopped = True
        sys.exit()

    def announce(self, *lines: str) -> None:
        self.stdout.write("\n".join([*lines, "Press Ctrl-C to stop."]))
        self.stdout.flush()
