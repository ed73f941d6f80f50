from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("storyapp", "0023_descriptions_on_demand"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="is_early",
            field=models.BooleanField(
                default=False, help_text="Waits for the stories of all the new footage."
            ),
        ),
    ]
