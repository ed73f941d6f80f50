from rest_framework import serializers, viewsets

from storyapp.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "label", "collection", "state", "stages", "result", "error", "created_at"]


class JobViewSet(viewsets.ReadOnlyModelViewSet[Job]):
    queryset = Job.objects.all()
    serializer_class = JobSerializer
