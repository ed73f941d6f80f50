from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from storyapp.models import Clip, Collection
from storyapp.models.clip import USABLE
from storyapp.services.accounts.access import get_visible, manages, owner_for, require_manager, visible
from storyapp.services.library.collections import delete_collection, save_collection
from storyapp.services.library.topics import collection_topics
from storyapp.views.library.describing import describing_offer
from storyapp.views.notices import errors_as_messages


def home(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        with errors_as_messages(request):
            return redirect(
                save_collection(Collection(owner=owner_for(request.user)), request.POST.get("name", ""))
            )
    cover = Clip.objects.filter(USABLE, flags=[], collection=OuterRef("pk")).values("pk")[:1]
    collections = (
        visible(request.user, Collection)
        .select_related("owner")
        .annotate(clip_count=Count("clips"), cover_id=Subquery(cover))
    )
    return render(request, "storyapp/home.html", {"collections": collections.order_by("name")})


def topics(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    context = {
        "collection": collection,
        "topics": collection_topics(collection),
        "offer": describing_offer(collection),
    }
    return render(request, "storyapp/topics.html", context)


def collection_settings(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    if request.method == "POST":
        require_manager(request.user, collection)
        with errors_as_messages(request):
            save_collection(collection, request.POST.get("name", ""))
            messages.success(request, "The collection was renamed.")
            return redirect("collection-settings", pk)
    context = {"collection": collection, "manages": manages(request.user, collection)}
    return render(request, "storyapp/collection_settings.html", context)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    require_manager(request.user, collection)
    if "is_sure" not in request.POST:
        messages.error(request, "Tick the box to delete the collection.")
        return redirect("collection-settings", pk)
    with errors_as_messages(request):
        delete_collection(collection)
        messages.success(request, f'"{collection}" was deleted.')
        return redirect("home")
    return redirect("collection-settings", pk)
