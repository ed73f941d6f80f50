"""The schemas of replies. Their class names are sent to the model, and so are part of the cache keys.

Limits on counts and clip numbers are in the schema alone, for servers that enforce it. The tasks check them,
since they can tell the model more plainly what went wrong.
"""

from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, create_model

from compute.story import MIN_CLIPS, Brief

MAX_TAGS = 4
MAX_TEXT_LENGTH = 1000


def _clean_text(text: str) -> str:
    if "<string>" in text:
        raise ValueError("the form's placeholder was copied")
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"a text can have at most {MAX_TEXT_LENGTH} characters")
    return " ".join(text.replace("\0", " ").split())


Text = Annotated[str, AfterValidator(_clean_text)]


def _between(minimum: int, maximum: int) -> Any:
    return Field(json_schema_extra={"minItems": minimum, "maxItems": maximum})


def _list_of(item: Any, minimum: int, maximum: int) -> Any:
    return Annotated[list[item], _between(minimum, maximum)]


def _clip_number(offered: int) -> Any:
    return Annotated[int, Field(json_schema_extra={"minimum": 1, "maximum": offered})]


class Action(BaseModel):
    subject: Text
    verb: Text
    object: Text


class Understanding(BaseModel):
    description: Text
    story_types: list[Text] = _between(1, MAX_TAGS)
    emotions: list[Text] = _between(1, MAX_TAGS)
    characters: list[Text] = _between(1, MAX_TAGS)
    actions: list[Action] = _between(0, MAX_TAGS)


@cache
def imagined_schema(count: int) -> Any:
    shots = _list_of(Text, count, count)
    return create_model("Imagined", before=shots, after=shots)


@cache
def links_schema(offered: int, count: int) -> Any:
    numbers = _list_of(_clip_number(offered), 0, count)
    return create_model("Links", before=numbers, after=numbers)


@cache
def film_schema(offered: int, brief: Brief) -> Any:
    shot = _clip_number(offered)
    if brief.narrate:
        shot = create_model("Shot", number=shot, narration=Text)
    return create_model("Film", clips=_list_of(shot, MIN_CLIPS, min(brief.max_clips, offered)), title=Text)


@cache
def films_schema(offered: int, count: int, brief: Brief) -> Any:
    return create_model("Films", films=_list_of(film_schema(offered, brief), 1, count))
