"""The tasks that a job can run. Jobs store these names, so changing one needs a migration."""

from storyapp.jobs.registry import register

register(
    {
        "ingest": "storyapp.services.stories.ideation_jobs.footage_to_stories",
        "cut-files": "storyapp.services.library.ingest.cut_subtask",
        "compute-signal": "storyapp.services.signals.schedule.compute_signal_subtask",
        "describe": "storyapp.services.signals.describing.describe_clips",
        "verify-originals": "storyapp.services.media.originals.verify_collection",
        "find-originals": "storyapp.services.library.missing.find_originals",
        "embed-query": "storyapp.services.library.search.embed_query",
        "transcribe-library": "storyapp.services.library.spoken.transcribe_library",
        "ideate": "storyapp.services.stories.ideation_jobs.ideate_and_render",
        "compose": "storyapp.services.stories.composition_jobs.compose_clips",
        "reorder": "storyapp.services.stories.composition_jobs.reorder_story",
        "measure-flow": "storyapp.services.stories.flow.measure_flow",
        "train": "storyapp.services.stories.training.train_on_collection",
        "find-subjects": "storyapp.services.editing.subjects.find_clips_subjects",
        "transcribe-clip": "storyapp.services.editing.transcripts.transcribe_clip",
        "render-story": "storyapp.services.editing.render.render_story",
        "render-stories": "storyapp.services.editing.render.render_subtask",
    }
)
