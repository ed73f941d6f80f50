from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from storyapp.jobs.recovery import retry
from storyapp.models import Collection, Job


def job_panel(request: HttpRequest, pk: int) -> HttpResponse:
    """The panel polls this. Its events let other parts of the page keep up with the work."""
    job = get_object_or_404(Job, pk=pk)
    response = render(request, "storyapp/_job.html", {"job": job})
    return trigger_client_event(response, "job-finished" if job.is_finished else "job-progressed")


@require_POST
def retry_job(request: HttpRequest, pk: int) -> HttpResponse:
    retry(get_object_or_404(Job, pk=pk))
    return job_panel(request, pk)


def collection_jobs(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "storyapp/_jobs.html", {"collection": get_object_or_404(Collection, pk=pk)})
