"""A study's design as a pre-registration. The launch records it, and a draft shows what would be recorded."""

import hashlib
import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from compute.files import file_digest
from compute.stats.design.wording import multiplicity, stopping_rule
from studies.models import Preregistration, Study, StudyMedia
from studies.services.design.drafts import design_of
from studies.services.design.plan import Plan
from studies.services.material.statement import material_statement
from studies.trials import kind_of

Digest = Callable[[Path], str]

TESTS = {
    True: "Bradley-Terry scores by maximum likelihood, with a tie as half a win. Differences are tested "
    "two-sided with cluster-robust errors by rater and item, and Satterthwaite's degrees of freedom.",
    False: "A method's mean is the mean of its videos' means. Differences are tested two-sided by a t-test "
    "that treats videos and raters as random, with Satterthwaite's degrees of freedom.",
}
DIRECT_TESTS = (
    " The findings rest on the same test of {} against each other method on the votes between those two "
    "alone, with Holm's adjustment over these tests within each criterion."
)
STATUSES = {
    "draft": "This is a draft. The launch records the same design and digest if nothing is changed first.",
    "recorded": "This design was recorded at the launch, before any answer.",
    "reconstructed": "This design was read back from a study whose launch recorded none.",
}


def preregistration(study: Study) -> dict[str, Any]:
    recorded = Preregistration.objects.filter(study=study).first()
    design = recorded.design if recorded else declared_design(Plan(study))
    target = design["sample"]["answers_each"]
    changes = [f"The target was changed from {target} to {study.target_answers} answers after the launch."]
    return {
        "name": str(study),
        "status": "recorded" if recorded else "draft" if study.is_draft else "reconstructed",
        "launched_at": study.launched_at and study.launched_at.isoformat(timespec="seconds"),
        "sha256": design_digest(design),
        "changes": changes if target != study.target_answers else [],
        "design": design,
    }


def design_digest(design: dict[str, Any]) -> str:
    canonical = json.dumps(design, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(canonical.encode()).hexdigest()


def declared_design(plan: Plan, digest: Digest = file_digest) -> dict[str, Any]:
    """It holds no link and no completion code, so it can be published while the study runs."""
    study = plan.study
    settings = design_of(study) | {"our_method": plan.our_method, "trials_per_person": plan.trials_each}

    def sha256(media: StudyMedia) -> str | None:
        return digest(path) if (path := media.path) and path.exists() else None

    return {
        "software": f"Storyreel {version('storyreel')}",
        "kind": study.kind,
        "simulated": study.simulated,
        "methods": list(plan.by_method),
        "settings": settings,
        "sample": {
            "tasks": len(plan.real_tasks),
            "answers_each": study.target_answers,
            "participants": plan.participants,
            "minutes": plan.minutes,
        },
        "statements": [{"topic": topic, "text": text} for topic, text in _statements(plan).items()],
        "videos": [
            {name: getattr(each, name) for name in each.LABEL_FIELDS}
            | {"title": each.shown_title, "sha256": sha256(each)}
            for each in plan.stimuli
        ],
        "references": [{"item": each.item, "sha256": sha256(each)} for each in study.references.all()],
        "prompts": list(study.prompts.values("item", "text")),
    }


def _statements(plan: Plan) -> dict[str, str]:
    study, kind, analysis = plan.study, kind_of(plan.study), plan.analysis_plan
    use = "go to the other comparisons" if study.stopping == Study.Stopping.REALLOCATE else "are saved"
    failures = "attention checks " + ("and" if study.sums_failures else "or") + " gold trials"
    return {
        "Comparisons": multiplicity(analysis),
        "Sample": f"{kind.noun.capitalize()}s: {len(plan.real_tasks)}. Usable answers for each: "
        f"{study.target_answers}. Participants: {plan.participants}. Trials a person: {plan.trials_each}.",
        "Smallest detectable difference": plan.detectable.summary if plan.detectable else "Not estimated.",
        "Stopping": f"{stopping_rule()} The trials of an ended comparison {use}."
        if study.stops_early
        else "Answers are collected until every target is met.",
        "Material": " ".join(material_statement(study)) or "The videos are shown as they were rendered.",
        "Exclusions": "Answers are left out, and asked for again, if the participant withdraws, fails a "
        f"sound or comprehension check, fails more {failures} than {study.failed_checks_allowed}, or skips "
        f"more trials than {study.skips_allowed}. An admin's verdict can overrule this, and is logged.",
        "Analysis": TESTS[kind.videos_per_trial > 1]
        + DIRECT_TESTS.format(plan.our_method) * bool(plan.our_method and kind.videos_per_trial > 1),
    }


def as_json(study: Study) -> str:
    return json.dumps(preregistration(study), indent=2, ensure_ascii=False) + "\n"


def as_text(study: Study) -> str:
    """For a registry's form. Texts that the researcher wrote are quoted as in JSON, one to a line."""
    document = preregistration(study)
    design = document["design"]
    settings = dict(design["settings"])
    launch = [f"Launched: {document['launched_at']}"] if document["launched_at"] else []
    sections = {
        f"Pre-registration: {document['name']}": [
            STATUSES[document["status"]],
            *launch,
            f"SHA-256 of the design: {document['sha256']}",
            f"Software: {design['software']}",
            *document["changes"],
        ],
        "Design": [_line({name: design[name]}) for name in ("kind", "methods")],
        **{each["topic"]: [each["text"]] for each in design["statements"]},
        "Criteria": list(map(_line, settings.pop("criteria"))),
        "Questions": list(map(_line, settings.pop("questions"))),
        "Settings": [_line({name: value}) for name, value in sorted(settings.items())],
        **{name.capitalize(): list(map(_line, design[name])) for name in ("prompts", "videos", "references")},
    }
    return "\n".join(
        "\n".join([title, "-" * len(title), *lines, ""]) for title, lines in sections.items() if lines
    )


def _line(values: dict[str, Any]) -> str:
    given = {name: value for name, value in values.items() if value not in ("", None, [], {})} or values
    return ", ".join(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in given.items())


# Each file's name, content type and writer.
FILES = {
    "preregistration.txt": ("text/plain", as_text),
    "preregistration.json": ("application/json", as_json),
}
