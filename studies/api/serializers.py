"""A study as data. The API and study files both speak it."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from rest_framework import serializers

from studies.models import Criterion, Question, Stimulus, Study
from studies.services.recruitment import study_link
from studies.services.stimuli import rendered_stories


class Strict(serializers.ModelSerializer):
    """Refuses unknown keys, since a misspelt setting would otherwise launch with its default."""

    def to_internal_value(self, data: Any) -> Any:
        settings = [name for name, field in self.fields.items() if not field.read_only]
        for key in data if isinstance(data, Mapping) else ():
            if key not in settings:
                hint = "".join(f" Did you mean {name}?" for name in get_close_matches(key, settings, 1))
                raise serializers.ValidationError({key: [f"There is no such setting.{hint}"]})
        return super().to_internal_value(data)


class CriterionSerializer(Strict):
    anchors = serializers.DictField(child=serializers.CharField(), required=False)

    class Meta:
        model = Criterion
        fields = Criterion.DESIGN_FIELDS


class QuestionSerializer(Strict):
    choices = serializers.ListField(child=serializers.CharField(), required=False)

    class Meta:
        model = Question
        fields = Question.DESIGN_FIELDS


class VideoSerializer(Strict):
    file = serializers.FileField(write_only=True)
    item = serializers.CharField(max_length=250, required=False)
    trouble = serializers.CharField(read_only=True)

    class Meta:
        model = Stimulus
        fields = ("id", "file", *Stimulus.LABEL_FIELDS, "seconds", "trouble")


class StudySerializer(Strict):
    url = serializers.SerializerMethodField()
    criteria = CriterionSerializer(many=True, required=False)
    questions = QuestionSerializer(many=True, required=False)
    stories = serializers.PrimaryKeyRelatedField(
        queryset=rendered_stories(), many=True, required=False, write_only=True
    )

    class Meta:
        model = Study
        fields = (
            *("id", "url", "kind", "state", "simulated"),
            *Study.RECRUITMENT_FIELDS,
            *Study.DESIGN_FIELDS,
            *("criteria", "questions", "stories"),
        )
        extra_kwargs = {"consent": {"required": False}, "instructions": {"required": False}}

    def get_url(self, study: Study) -> str:
        return study_link(study, self.context["request"].build_absolute_uri("/"))


class StudyChangeSerializer(StudySerializer):
    """A study's kind, and whether people take part in it, are settled when it is made."""

    class Meta(StudySerializer.Meta):
        fields = (*Study.RECRUITMENT_FIELDS, *Study.DESIGN_FIELDS, "criteria", "questions")  # type: ignore[assignment]
        extra_kwargs = StudySerializer.Meta.extra_kwargs | {"name": {"required": False}}


class PlanSerializer(serializers.Serializer):
    minutes = serializers.IntegerField()
    participants = serializers.IntegerField()
    cost = serializers.FloatField()
    problems = serializers.ListField()
    warnings = serializers.ListField()


class CoverageSerializer(serializers.Serializer):
    task = serializers.CharField()
    answers = serializers.IntegerField(source="task.answers")
    watching = serializers.IntegerField()
    skips = serializers.IntegerField()


class ProgressSerializer(serializers.Serializer):
    collected = serializers.IntegerField()
    wanted = serializers.IntegerField()
    statuses = serializers.DictField()
    coverage = CoverageSerializer(many=True)


class AnswersQuerySerializer(serializers.Serializer):
    include_excluded = serializers.BooleanField(default=False)


class LaunchSerializer(serializers.Serializer):
    allow_sensitive = serializers.BooleanField(default=False)
