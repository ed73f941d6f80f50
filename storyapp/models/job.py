from typing import Any

from django.db import models


class JobQuerySet(models.QuerySet["Job"]):
    def to_show(self) -> list["Job"]:
        """Work under way, and the latest job if it failed."""
        latest = self.first()
        failed = [latest] if latest and latest.state == Job.State.FAILED else []
        return [*self.filter(state__in=Job.UNFINISHED).reverse(), *failed]


class Job(models.Model):
    """Work that a worker does while people watch its progress."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Lane(models.TextChoices):
        """Each lane has its own worker, so that seconds of work never wait behind minutes."""

        SLOW = "slow"
        QUICK = "quick"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    label = models.CharField(max_length=300)
    task = models.CharField(max_length=200, help_text="The dotted path of the function to call.")
    arguments = models.JSONField(default=dict, blank=True)
    lane = models.CharField(max_length=10, choices=Lane, default=Lane.SLOW)
    collection = models.ForeignKey("Collection", models.CASCADE, null=True, blank=True, related_name="jobs")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stages = models.JSONField(default=list, blank=True, help_text="name, done, total and seconds of each.")
    result = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    worker_pid = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.label

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def open_stages(self) -> list[dict[str, Any]]:
        return [stage for stage in self.stages if stage["done"] < stage["total"]]

    @property
    def finished_stages(self) -> list[dict[str, Any]]:
        return [stage for stage in self.stages if stage["done"] >= stage["total"]]
