from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import trigger_client_event

from storyapp.models import Job


def job_panel(request: HttpRequest, pk: int) -> HttpResponse:
    """The panel polls this. Its events let other parts of the page keep up with the work."""
    job = get_object_or_404(Job, pk=pk)
    response = render(request, "storyapp/_job.html", {"job": job})
    return trigger_client_event(response, "job-finished" if job.is_finished else "job-progressed")
