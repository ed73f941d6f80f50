from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from compute.progress import Progress
from storyapp.management.base import StoryreelCommand, add_json_option
from studies.api.serializers import PlanSerializer
from studies.management.study_file import create_from_file
from studies.models import Study, StudyState
from studies.services.design.drafts import study_numbered
from studies.services.design.lifecycle import launch
from studies.services.design.plan import Plan
from studies.services.design.screening import screen_study
from studies.services.design.translations import phrases_of, translations_toml
from studies.services.participation.recruitment import invitation_links, invite, study_link
from studies.services.results.export import export_preregistration, export_study
from studies.trials import say

# Where `serve` listens unless it is told otherwise.
LOCAL_ORIGIN = f"http://127.0.0.1:{settings.DEFAULT_PORT}"


class Command(StoryreelCommand):
    help = "Create, plan, launch or export a study without the browser."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="make a draft from a TOML file")
        create.add_argument("file", type=Path)
        plan = actions.add_parser("plan", help="show what a study costs and what it can detect")
        plan.add_argument("id", type=int)
        preregister = actions.add_parser("preregister", help="write the design as a pre-registration")
        preregister.add_argument("id", type=int)
        preregister.add_argument("--out", type=Path, required=True, metavar="DIR")
        launch = actions.add_parser("launch", help="freeze a draft and open it to participants")
        launch.add_argument("id", type=int)
        launch.add_argument("--allow-sensitive", action="store_true", help="show flagged or unscreened clips")
        invite = actions.add_parser("invite", help="make one-use links")
        invite.add_argument("id", type=int)
        invite.add_argument("--count", type=int, required=True)
        export = actions.add_parser("export", help="write the answers and the evidence as CSV files")
        export.add_argument("id", type=int)
        export.add_argument("--out", type=Path, required=True, metavar="DIR")
        report = actions.add_parser("report", help="write the results, analysed as the study planned")
        report.add_argument("id", type=int)
        report.add_argument("--out", type=Path, required=True, metavar="DIR")
        phrases = actions.add_parser("phrases", help="print participants' phrases as a table to translate")
        phrases.add_argument("id", type=int)
        for action in (create, plan, phrases, preregister, launch, invite, export, report):
            add_json_option(action)

    def run(self, **options: Any) -> dict[str, Any]:
        if options["action"] == "create":
            study, skipped = create_from_file(options["file"], self.progress)
            for path, reason in skipped.items():
                self.stderr.write(f"Left out {path}: {reason}")
        else:
            study = study_numbered(options["id"])
        details = _run_action(study, options, self.progress)
        return {"id": study.pk, "url": study_link(study, LOCAL_ORIGIN), "state": study.state, **details}

    def summarize(self, result: dict[str, Any]) -> str:
        if "phrases" in result:
            return translations_toml(result["phrases"])
        if not (plan := result.get("plan")):
            return "\n".join(result.get("files") or result["invitations"])
        draft = f"a draft: `storyreel study launch {result['id']}` opens it"
        lines = [
            f"Study {result['id']} is {draft if result['state'] == StudyState.DRAFT else result['state']}.",
            f"It needs {plan['participants']} participants for about {plan['minutes']} minutes each, "
            f"at a cost of {plan['cost']:.2f}.",
            *([plan["detectable"]["summary"]] if plan["detectable"] else []),
            *(f"Problem: {text}" for text in plan["problems"]),
            *(f"Warning: {text}" for text in plan["warnings"]),
            f"Link: {result['url']}",
        ]
        return "\n".join(lines)


def _run_action(study: Study, options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    match options["action"]:
        case "phrases":
            return {"phrases": {key: say(study, key) for key in phrases_of(study)}}
        case "export":
            return {"files": [str(path.resolve()) for path in export_study(study, options["out"])]}
        case "report":
            return {"files": _write_report(study, options["out"])}
        case "preregister":
            return {"files": [str(path.resolve()) for path in export_preregistration(study, options["out"])]}
        case "invite":
            invite(study, options["count"])
            newest = invitation_links(study, LOCAL_ORIGIN)[-options["count"] :]
            return {"invitations": [invitation["url"] for invitation in newest]}
        case "launch":
            screen_study(progress, study.pk)
            launch(study, allow_sensitive=options["allow_sensitive"])
    return {"plan": PlanSerializer(Plan(study)).data}


def _write_report(study: Study, folder: Path) -> list[str]:
    # The other actions need neither pandas nor matplotlib, which are slow to import.
    from compute.report.download import write_files
    from studies.services.judging.report import study_report_files
    from studies.services.results.analysis import study_analysis

    files = study_report_files(study, study_analysis(study))
    write_files(files, folder, [])
    return [str((folder / name).resolve()) for name in files]
