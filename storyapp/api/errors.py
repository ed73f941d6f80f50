from typing import Any

from rest_framework import serializers, status
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from compute.errors import UserError
from storyapp.api.approval import ask_for_approval
from storyapp.services.editing.transcripts import TranscriptPending
from storyapp.services.editing.versions import EditConflict
from storyapp.services.library.event_marks import EventChanged
from storyapp.services.llm.approval import ApprovalNeeded


class ConflictSerializer(serializers.Serializer[EditConflict]):
    detail = serializers.CharField()
    current = serializers.IntegerField(help_text="The version that the story stands at.")
    set_aside = serializers.IntegerField(help_text="The version that holds the refused edit.")


def explain_user_errors(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ApprovalNeeded):
        return ask_for_approval(error)
    if isinstance(error, EditConflict):
        return Response(ConflictSerializer(error).data, status.HTTP_409_CONFLICT)
    if isinstance(error, EventChanged):
        return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
    if isinstance(error, TranscriptPending):
        return Response(
            {"detail": str(error)}, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": "5"}
        )
    return exception_handler(ParseError(str(error)) if isinstance(error, UserError) else error, context)
