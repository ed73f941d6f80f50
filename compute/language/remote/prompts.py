"""Prompts for large vision-language models. What varies comes after these, so that calls share a prefix."""

UNDERSTAND = """\
These frames were taken at even steps through one short video clip. A single frame is a photo.
Catalogue the clip for an editor who will search a large collection for clips that make a story together.
- description: one or two plain sentences on who or what is shown, where, and what happens. Speak of the \
scene, not of the frames. Name a place or a person only if writing in the picture does.
- story_types: up to four genres of film that could use this clip.
- emotions: up to four feelings that it gives a viewer.
- characters: up to four people, animals or things that it is mainly about.
- actions: up to four things that happen, each as subject, verb and object. Leave the object empty if there \
is none.
Outside the description, use one or two common words for each entry."""

IMAGINE = """\
Below is one clip from a short film. Invent the film around it: {count} shots that could come before the \
clip, and {count} that could come after it.
Each must be something else that a person might really have filmed, and must take the story somewhere. \
Do not restate the clip. Write each as one plain sentence on what the camera sees, which can be read alone."""

CONNECT = """\
Here is a numbered catalogue of video clips. After it, one of them is singled out.
Choose up to {count} other clips that could lead up to that one in a short film, and up to {count} that \
could follow it. Choose clips that would carry a story forward, best first. Give their numbers, each at \
most once, and give fewer if few fit.

{catalogue}"""
CONNECT_CLIP = "Singled out: clip {number}. {description}"

ARRANGE = """\
You are editing one short film. Each clip on offer follows, with its number, its description and a frame.
{rules}"""
PRECEDENCE = "A first reading of the clips suggested these orders, which you may overrule: {pairs}."

POLISH = """\
You are finishing one short film. Its clips follow, each with a number and a frame. The first {count} are a \
first cut, in order, and any others are spares.
Keep what works. Take out a clip that a viewer would find out of place or that repeats another, and use a \
spare if it serves better. Keep five clips or more where so many belong. Order them so that the film sets \
a scene, builds, reaches its liveliest moment late and then comes to rest, and so that each clip seems to \
follow from the one before. The title has at most seven words, promises just what the film shows from \
first clip to last, and names no place or person.
{rules}"""
POLISH_EVENT = """\
You are finishing a film of something that really happened, for the people who were there. Its clips \
follow, each with a number, what is known of it and a frame. The first {count} are a first cut, in the \
order of shooting, and any others are spares. The film always plays in the order of shooting.
Keep every chapter, the people, the turning points and the result. Take out a clip only if it repeats \
another, is a screenshot or a document, or shows nothing, and use a spare if it serves better. The title \
has at most eight words. It may name the places and dates given here, and what the frames plainly show, \
and nothing else.
{rules}"""
FACTS = "What is known of the whole: {facts}"
WORKING_TITLE = "The working title, which you may improve: {title}"
REQUIRED = "These clips must stay in: {numbers}."

PROPOSE = """\
You are looking for short films in a collection of footage. Each clip follows, with its number, its \
description and a frame. Find the {count} best films, each unlike the others, and list them best first. Give \
fewer if the footage does not hold so many.
{rules}"""

RULES = """\
A film has {fewest} to {most} clips, given by number in the order of play, none of them twice. Its clips \
must belong together, and should open, develop and close a story that a viewer can follow without sound. \
Leave out clips that are strays or that add nothing. Give a film a short, specific title."""
ABOUT = "The person who asked wants this subject: {subject}"
NARRATE = "For each clip that you use, write one short line of voice-over."
