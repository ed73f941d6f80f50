"""What the API's views share."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.http.response import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.jobs import JobSerializer, StartedJobSerializer, downloads_json
from storyapp.models import Job

View = TypeVar("View", bound=Callable[..., Any])
LARGEST_ID = 2**62
PREFER = OpenApiParameter(
    "Prefer", str, "header", enum=["return=minimal"], description="Answer with 204, in place of the list."
)


def given(serializer_class: Callable[..., serializers.BaseSerializer], request: Request) -> dict[str, Any]:
    """The checked body of a request, or the query string of one that has none."""
    data = request.query_params if request.method in ("GET", "HEAD", "DELETE") else request.data
    serializer = serializer_class(data=data, context={"request": request})
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def accepted(job: Job, models: Iterable[str] = ()) -> Response:
    """`models` are the local ones that the job may run."""
    return Response(
        {**JobSerializer(job).data, "downloads": downloads_json(models)}, status.HTTP_202_ACCEPTED
    )


def prefers_minimal(request: Request) -> bool:
    """RFC 7240. Without it, each of a folder's thousands of uploads is answered with all the earlier ones."""
    return "return=minimal" in request.headers.get("Prefer", "")


def starts_job(body: type[serializers.Serializer] | None, **options: Any) -> Callable[[View], View]:
    """Documents a view that answers with `accepted`."""
    return extend_schema(request=body, responses={202: StartedJobSerializer}, **options)


def id_field(**options: Any) -> serializers.IntegerField:
    """Bounded, since the database cannot be asked about a larger number."""
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


def api_file(
    page: Callable[..., HttpResponseBase], media_type: str, summary: str, **schema: Any
) -> Callable[..., Any]:
    """An API route for a file that a page's view already clears and serves."""
    content = dict if media_type == "application/json" else bytes

    @extend_schema(description=summary, responses={(200, media_type): content}, **schema)
    @api_view()
    def view(request: Request, **parts: Any) -> HttpResponseBase:
        return page(request, **parts)

    return view


def paged(view: GenericAPIView, rows: Any) -> Response:
    """A page of the rows, through the view's serializer."""
    return view.get_paginated_response(view.get_serializer(view.paginate_queryset(rows), many=True).data)


def renders_all_field() -> serializers.BooleanField:
    return serializers.BooleanField(default=True, help_text="If false, only the best story gets its film.")
