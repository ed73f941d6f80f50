"""Keeps every model reply, so that a stopped run resumes and a repeated one is free."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from compute.files import content_key, written_by_rename
from compute.progress import Progress, batches

Question = TypeVar("Question")


class ReplyStore:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder = folder
        self.progress = progress
        self.log: list[dict[str, Any]] = []

    def answers(
        self,
        stage: str,
        setup: object,
        questions: Sequence[Question],
        ask: Callable[[Sequence[Question]], Sequence[Any]],
        batch_size: int,
    ) -> list[Any]:
        """One reply a question, asking only for those not stored yet.

        `setup` is all that shapes a reply besides its question, such as the model and the prompt.
        Setup, questions and replies are JSON values.
        """
        paths = [self.folder / f"{content_key(setup, question)}.json" for question in questions]
        missing = {
            path: question for path, question in zip(paths, questions, strict=True) if not path.exists()
        }
        for batch in batches(list(missing), batch_size, stage, self.progress):
            for path, reply in zip(batch, ask([missing[path] for path in batch]), strict=True):
                with written_by_rename(path) as scratch:
                    scratch.write_text(json.dumps(reply))
        replies = [json.loads(path.read_bytes()) for path in paths]
        self.log += [
            {"task": stage, "question": question, "reply": reply}
            for question, reply in zip(questions, replies, strict=True)
        ]
        return replies
