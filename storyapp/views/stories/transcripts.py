from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from storyapp.forms.transcripts import CorrectionForm
from storyapp.services.editing.words.corrections import correct_transcript, drop_corrections
from storyapp.views.library.clips import visible_clip
from storyapp.views.notices import applied


@require_POST
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    clip, form = visible_clip(request, pk), CorrectionForm(request.POST)
    if "undo" in request.POST:
        drop_corrections(clip)
    elif not applied(form, lambda: correct_transcript(clip, **form.cleaned_data)):
        messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
        return redirect(clip)
    return redirect(f"{clip.get_absolute_url()}#transcript")
