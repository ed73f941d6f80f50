from pathlib import Path

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import MissingFileError, StaticFile


def send_file(request: HttpRequest, path: Path, content_type: str) -> HttpResponseBase:
    """Serve a file that the caller has cleared, with the Range support that seeking and Safari need."""
    headers = [
        ("Content-Type", content_type),
        ("Cache-Control", "private, no-cache"),
        ("Accept-Ranges", "bytes"),
    ]
    try:
        return WhiteNoiseMiddleware.serve(StaticFile(str(path), headers), request)
    except MissingFileError as error:
        raise Http404 from error
