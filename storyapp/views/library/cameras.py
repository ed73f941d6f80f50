from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.library.cameras import list_cameras, parse_shift, shift_clock
from storyapp.views.notices import errors_as_messages


def cameras(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    if request.method == "POST":
        with errors_as_messages(request):
            camera = request.POST.get("camera", "")
            shift_clock(collection, camera, parse_shift(request.POST.get("shift", "")))
            messages.success(request, f"The times of {camera} were updated. New stories will use them.")
            return redirect("cameras", pk)
    context = {
        "collection": collection,
        "cameras": list_cameras(collection),
        "unread": collection.sources.filter(camera="").count(),
    }
    return render(request, "storyapp/cameras.html", context)
