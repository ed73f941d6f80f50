"""Prompts for small models. They hold no worked example, because one leaks into the answers.

What varies comes last, so that a batch shares the beginning. A lead is a part of the reply that we write.
"""

from collections.abc import Sequence

ROLE = "You plan short films."
DESCRIBE = "Describe this scene in one short sentence."

# Asked for genres and characters, the model calls every clip a drama with a hero and a villain.
TAG = (
    "File my stock footage clip under its topics and moods, and name what is in it. "
    "Use single words. The clip: {clip}."
)
TAG_LEADS = [
    "Topics:",
    "\nMoods:",
    "\nWho or what is seen:",
    "\nThe main subject:",
    "\nWhat it is doing (one verb):",
    "\nWhere or with what (one noun):",
]

# Naming the theme first keeps the model from listing the same picnics and sunsets for every clip.
IMAGINE = (
    "Name the theme of my video. Then list other things on that theme that I might have filmed "
    "before and after this clip, a few words each. The clip: {clip}."
)

CONNECT = "Describe two clips that follow each other in a short film."
CONNECT_LEAD = "First clip: {clip}.\nSecond clip:"
CONNECT_NEUTRAL_LEAD = "Second clip:"

TITLE = "Give a short, specific title, which names no place, to {film} with these shots:\n{shots}"
TITLE_LEAD = 'Title: "'

PLACE = 'Describe the opening shot and the closing shot of a short film called "{title}".'
PLACE_LEADS = ["The opening shot:", "The closing shot:"]

NARRATE = 'Write a voice-over for the film "{title}": one short spoken line for each shot.\n{shots}'

PROPOSE = (
    "These are my video clips:\n{shots}\n"
    "Group clips that belong together into {count} {films}, each on its own theme."
)


def imagine_leads(count: int) -> list[str]:
    more = ["\n- A"] * (count - 1)
    return ["Theme:", "\nOn that theme, before:\n- A", *more, "\nOn that theme, after:\n- A", *more]


def narration_leads(count: int) -> list[str]:
    return ['Line for shot 1: "', *(f'."\nLine for shot {number}: "' for number in range(2, count + 1))]


def theme_leads(count: int) -> list[str]:
    return ['The titles of the films:\n- "', *['"\n- "'] * (count - 1)]


def listed(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"Shot {number}: {line}" for number, line in enumerate(lines, 1))


def about(films: str, subject: str) -> str:
    return f"{films} about {subject}" if subject else films
