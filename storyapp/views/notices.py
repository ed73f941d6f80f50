from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django import forms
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


def applied(form: forms.BaseForm, service: Callable[[], object]) -> bool:
    """Run the service for a valid form. A refusal joins the form's errors, so that nothing typed is lost."""
    if not form.is_valid():
        return False
    try:
        service()
    except UserError as error:
        form.add_error(None, str(error))
        return False
    return True
