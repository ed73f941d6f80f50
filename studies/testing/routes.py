"""Who may use each route. The walk fails on a route that is not named here."""

from django.urls import URLResolver, get_resolver, reverse

OPEN = ["login"]
# Open to whoever has the secret address.
PARTICIPANTS = [
    *("join", "session", "session-return", "session-not-admitted"),
    *("session-beeps", "session-video", "session-reference"),
]
# These name no row, and show each person only what is theirs.
SIGNED_IN = [
    *("analyze", "api-analyze", "api-analyze-columns", "api-analyze-download"),
    *("home", "studies", "study-new", "jobs", "demo", "account", "password", "logout"),
    *("api-docs", "api-schema", "api-me", "api-password", "api-token-list"),
    *("api-collection-list", "api-study-list", "api-job-list"),
    *("api-composition-methods", "api-ideation-methods", "api-music", "api-music-sound"),
]
ADMINS = [
    *("accounts", "account-change", "account-password"),
    *("api-account-list", "api-account-detail", "api-account-password"),
]
# Not even an admin reaches another person's.
PERSONAL = ["token-revoke", "api-token-detail"]
# For the owner, those it is shared with, and admins. The keys are the world's rows that `pk` stands for.
SHARED = {
    ("collection",): [
        *("library", "topics", "stories", "compose", "training", "weights", "compare", "compare-orders"),
        *("collection-settings", "collection-delete", "collection-jobs", "collection-add-folder"),
        *("cameras", "api-camera-cameras"),
        *("collection-problems", "missing-find", "missing-forget", "skipped-dismiss"),
        *("collection-sharing", "collection-unshare", "api-collection-sharing", "api-collection-unshare"),
        *("api-collection-detail", "api-collection-clips", "api-collection-topics", "api-collection-upload"),
        *("api-collection-ingest", "api-collection-missing", "api-collection-find", "api-collection-skipped"),
        *("api-collection-stories", "api-collection-tracks", "api-collection-judge-runs"),
        *("api-compose", "api-train", "api-weights", "api-compare", "api-compare-orders"),
        *("timeline", "api-collection-events", "describe", "api-describe"),
    ],
    ("clip",): [
        *("clip", "clip-thumbnail", "clip-preview", "clip-video", "clip-frame"),
        *("api-clip-detail", "api-clip-thumbnail", "api-clip-preview", "api-clip-video", "api-clip-excerpt"),
        *("clip-transcript", "api-clip-transcript", "api-clip-trim", "api-clip-still"),
        *("clip-describe", "api-clip-describe"),
        *("event", "event-film", "api-event-detail", "api-event-rename"),
        *("api-event-split", "api-event-merge", "api-event-unmerge"),
    ],
    ("run",): [
        *("ideation", "ideation-replies", "ideation-delete", "api-ideation-detail", "api-ideation-trace"),
    ],
    ("story",): [
        *(
            "story",
            "story-editor",
            "story-more",
            "story-video",
            "story-render",
            "story-file",
            "story-measure",
        ),
        *(
            "api-story-detail",
            "api-story-edit",
            "api-story-restore",
            "api-story-versions",
            "api-story-refill",
        ),
        *("api-story-alternatives", "api-story-preview", "api-story-render", "api-story-video"),
        *("api-story-vtt", "api-story-xml", "api-story-otio", "api-story-edl", "api-story-storyboard"),
        "api-story-srt",
        *("api-story-words", "api-story-swap", "api-story-sound", "api-story-styles", "api-story-card"),
        *("api-reorder", "api-flow", "story-another-cut", "api-story-another-cut"),
    ],
    ("track",): ["api-track-sound"],
    ("job", "study_job"): [
        *("job-dismiss", "job-retry", "job-cancel", "api-job-detail", "api-job-retry", "api-job-cancel"),
    ],
    ("judge_run", "study_judge_run"): [
        *("judge-run-study", "judge-run-remove", "api-judge-run", "api-judge-run-study"),
    ],
    ("draft", "study"): [
        *("study", "study-launch", "study-delete", "study-design", "study-recruitment", "study-preview"),
        *("study-videos", "study-add-stories", "study-video", "study-video-remove", "study-video-file"),
        *("study-video-reference", "study-language"),
        *("study-plan", "study-preregistration", "study-preregistration-text"),
        *("api-study-preregistration", "api-study-preregistration-text"),
        *("study-display", "study-item-remove", "study-method-remove", "study-method-references"),
        *("study-references-remove", "study-reference-remove", "study-prompts-remove"),
        *("api-study-folder", "api-study-folder-layout", "api-study-items", "api-study-prompts"),
        *("api-study-references", "api-study-reference"),
        *("api-study-detail", "api-study-plan", "api-study-launch", "api-study-progress"),
        *("api-study-videos", "api-study-add-stories", "api-study-video", "api-study-video-file"),
    ],
    ("study",): [
        *("study-pause", "study-resume", "study-close", "study-duplicate", "study-invite"),
        *("study-participants", "study-participant", "study-decide", "study-export"),
        *("study-results", "study-report", "study-judge", "study-judge-sheet", "study-model-judge"),
        *("study-sharing", "study-unshare", "api-study-sharing", "api-study-unshare"),
        *("api-study-change-state", "api-study-duplicate", "api-study-invitations", "api-study-answers"),
        *("api-study-participants", "api-study-participant", "api-study-verdicts", "api-study-export"),
        *("api-study-results", "api-study-report", "api-study-judge", "api-study-judge-sheet"),
        "api-study-judge-runs",
    ],
}
# Of the shared routes, those that not everyone who can see the row may use to change it.
OWNERS_CHANGE = [
    *("collection-settings", "collection-delete", "api-collection-detail", "study-delete"),
    *("collection-sharing", "collection-unshare", "api-collection-sharing", "api-collection-unshare"),
    *("study-sharing", "study-unshare", "api-study-sharing", "api-study-unshare"),
]
OWNERS_DELETE = ["api-study-detail"]
ADMINS_CHANGE = [
    *("collection-add-folder", "missing-find", "api-collection-find", "api-collection-ingest"),
    *("study-decide", "api-study-verdicts"),
]

ROWS = {
    **dict.fromkeys([*OPEN, *PARTICIPANTS, *SIGNED_IN], (None,)),
    **dict.fromkeys(ADMINS, ("stranger",)),
    **dict.fromkeys(PERSONAL, ("token",)),
    **{name: rows for rows, names in SHARED.items() for name in names},
}


def served_routes(patterns=None, prefix="", parts=()):
    """Each route's name, with the names of the variable parts of its address."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        found = (*parts, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else prefix
            yield from served_routes(pattern.url_patterns, inner, found)
        else:
            yield f"{prefix}{pattern.name or pattern.pattern}", found


def addresses(world, name, parts):
    """The route's address for each of the rows that it is tried on."""
    for row in ROWS[name]:
        values = _values(world, row and getattr(world, row))
        yield reverse(name, kwargs={part: values[part]() for part in parts})


def _values(world, row):
    return {
        "pk": lambda: row.pk,
        "video_pk": lambda: row.stimuli.first().pk,
        "reference_pk": lambda: row.references.first().pk,
        "user_pk": lambda: world.other_member.pk,
        "participant_pk": lambda: world.finished.pk,
        "study_token": lambda: world.study.token,
        "token": lambda: world.participant.token,
        "trial_token": lambda: world.participant.trials.first().token,
        **dict.fromkeys(("number", "attempt", "place"), lambda: 0),
        "name": lambda: "answers.csv",
        "key": lambda: "calm-acoustic-1",
        "kind": lambda: "vtt",
        "change": lambda: "pause",
    }
