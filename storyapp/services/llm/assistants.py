from django.conf import settings

from compute.language.assistant import Assistant
from compute.language.local.backend import CAPTION_MODEL, WRITER_MODEL, LocalAssistant
from compute.language.remote.backend import RemoteAssistant
from compute.language.remote.limits import Budget
from compute.language.replies import ReplyStore
from compute.progress import Progress
from storyapp.models import Collection
from storyapp.services.llm.remote import is_remote, remote_client


def assistant_for(collection: Collection, progress: Progress, budget: Budget | None = None) -> Assistant:
    """The back end that the settings name. Without a budget, a remote one sends nothing."""
    if is_remote():
        return RemoteAssistant(remote_client(collection.replies_folder, progress, budget))
    return local_assistant(collection, progress)


def local_assistant(collection: Collection, progress: Progress) -> Assistant:
    replies = ReplyStore(collection.replies_folder, progress)
    return LocalAssistant(replies, caption_model=settings.CAPTION_MODEL, writer_model=settings.LLM_MODEL)


def assistant_models(*, describes: bool, writes: bool) -> list[str]:
    """The local models behind these tasks."""
    if is_remote():
        return []
    return [settings.CAPTION_MODEL or CAPTION_MODEL] * describes + [
        settings.LLM_MODEL or WRITER_MODEL
    ] * writes
