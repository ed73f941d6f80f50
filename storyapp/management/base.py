import json
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from tqdm.contrib.logging import logging_redirect_tqdm

from compute.errors import UserError
from storyapp.jobs.disk import DISK_FULL, is_disk_full
from storyapp.management.terminal import TerminalProgress
from storyapp.services.storage.database import prepare_database


def add_json_option(parser: ArgumentParser) -> None:
    # Without a default of its own, the option works on either side of a subcommand.
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print one JSON object")


class StoryreelCommand(BaseCommand):
    """Subclasses compute a result in `run` and put it into words in `summarize`."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }
    needs_database = True

    def run(self, **options: Any) -> dict[str, Any]:
        raise NotImplementedError

    def summarize(self, result: dict[str, Any]) -> str:
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        add_json_option(parser)
        return parser

    def handle(self, *args: Any, **options: Any) -> str:
        if self.needs_database:
            prepare_database()
        try:
            with TerminalProgress() as self.progress, logging_redirect_tqdm():
                result = self.run(**options)
        except Exception as error:
            if is_disk_full(error):
                raise UserError(DISK_FULL) from error
            raise
        if options.get("json"):
            return json.dumps(result, cls=DjangoJSONEncoder, allow_nan=False)
        return self.summarize(result)
