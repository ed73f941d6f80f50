from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def merge_short_descriptions(apps: Any, schema_editor: Any) -> None:
    values = apps.get_model("storyapp", "SignalValue").objects
    short = values.filter(name="short-description")
    same = values.filter(name="description", clip=OuterRef("clip"), recipe=OuterRef("recipe"))
    short.filter(Exists(same)).delete()
    short.update(name="description")


def stop_describing_unasked(apps: Any, schema_editor: Any) -> None:
    """Of what that job did, only transcribing is still done unasked."""
    jobs = apps.get_model("storyapp", "Job").objects
    describing = jobs.filter(task="describe-library")
    jobs.filter(parent__in=describing).delete()
    describing.exclude(state="done").update(label="Transcribing speech")
    describing.update(task="transcribe-library")


class Migration(migrations.Migration):
    dependencies = [("storyapp", "0022_track_bars")]

    operations = [
        migrations.RunPython(merge_short_descriptions),
        migrations.RunPython(stop_describing_unasked),
    ]
