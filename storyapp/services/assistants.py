from django.conf import settings

from compute.errors import UserError
from compute.language.assistant import Assistant
from compute.language.replies import ReplyStore
from compute.progress import Progress
from storyapp.models import Collection


def assistant_for(collection: Collection, progress: Progress) -> Assistant:
    """The back end that the settings name, with its replies kept among the collection's derived files."""
    from compute.language.local.backend import LocalAssistant

    if settings.LLM_BACKEND != "local":
        raise UserError(f'STORYREEL_LLM must be "local", not "{settings.LLM_BACKEND}".')
    replies = ReplyStore(collection.cache_folder / "replies", progress)
    return LocalAssistant(replies, caption_model=settings.CAPTION_MODEL, writer_model=settings.LLM_MODEL)
