from django.urls import path

from storyapp.views import jobs

urlpatterns = [path("jobs/<int:pk>/panel/", jobs.job_panel, name="job-panel")]
