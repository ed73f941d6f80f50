from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from compute.errors import UserError


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show a person's mistake at the top of the next page, and go on after the block."""
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))
