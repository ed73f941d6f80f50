"""Which column is read as what, and when that is refused."""

import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compute.errors import UserError
from tests.results.tables import csv_text, proposed, reading, rows

RATED = [
    (rater, item, method, str(1 + (number * 7) % 5))
    for number, (rater, item, method) in enumerate(product(("r1", "r2"), ("x", "y", "z"), ("m1", "m2")))
]
VOTED = [(f"r{n}", "xyz"[n % 3], *(("m1", "m2") if n % 2 else ("m2", "m1")), "m1") for n in range(12)]


def ratings(header, extra=lambda *row: ()):
    return csv_text([header.split(","), *((*row, *extra(*row)) for row in RATED)])


def votes(header, winner=lambda a, name: name):
    return csv_text([header.split(","), *((*row[:4], winner(row[2], row[4])) for row in VOTED)])


PLAIN_RATINGS, PLAIN_VOTES = ratings("rater,item,method,score"), votes("rater,item,a,b,winner")


@pytest.mark.parametrize(
    "header", ["user_id,prompt,model,MOS", "Evaluator,video_name,model_name,Rating", "workerId,src,hrc,score"]
)
def test_the_usual_headings_of_ratings(header):
    assert rows(ratings(header)) == rows(PLAIN_RATINGS)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("judge,question_id,model_a,model_b,winner", "model_a", "model_b"),
        ("user,prompt,left_model,right_model,vote", "leftvote", "rightvote"),
        ("observer,scene,condition_1,condition_2,selection", "1", "2"),
        ("rater,item,System A,System B,preference", "Video A", "B is better"),
    ],
)
def test_the_usual_headings_of_votes(header, first, second):
    assert rows(votes(header, lambda a, name: first if a == name else second)) == rows(PLAIN_VOTES)


def test_codes_for_the_winner_are_not_guessed():
    text = votes("rater,item,a,b,winner", lambda a, name: int(a == name))
    assert proposed(text, match="is a code")["sides"] == "0,1"
    assert rows(text, sides="1,0") == rows(PLAIN_VOTES)


def test_votes_with_one_column_a_criterion():
    text = "prompt,model_a,model_b,quality,motion\nx,m1,m2,A,tie\n"
    assert rows(text) == [["", "x", "m1", "m2", "m1", "quality"], ["", "x", "m1", "m2", "tie", "motion"]]


def test_winners_and_losers_show_no_preference_for_a_side():
    assert [row[2:5] for row in rows("winner,loser\nm2,m1\nm1,m2\n")] == [
        ["m1", "m2", "m1"],
        ["m1", "m2", "m2"],
    ]


def test_graded_votes_keep_their_strength():
    assert [row[-1] for row in rows("a,b,winner,strength\nm1,m2,m1,2\nm1,m2,tie,\n")] == [2, 0]


@pytest.mark.parametrize(
    "text",
    [
        "video,bitrate,loudness\nx,300,23\ny,1500,18\n",
        "video,clipscore,lpips\nx,0.3127,0.4411\ny,0.2873,0.3919\n",
        "video,is_gold,Ann,Bo\nx,0,4,5\ny,1,3,3\n",
        "rater,video,method,clicks\nr1,x,m1,31\nr1,y,m1,18\n",
        "prompt,sora,pika\nx,4,5\ny,3,3\n",
        "video,ours,baseline\nx,4,5\ny,3,3\n",
        "rater,video,ours_quality,base_quality\nr1,x,4,5\nr1,y,3,3\n",
        "video,A,B,tie\nx,4,5,1\ny,3,3,4\n",
        "rater,video,method,rank\nr1,x,m1,1\nr1,x,m2,2\n",
        "participant,siblings,beach\np1,2,5\np2,3,3\n",
        "town,cats,dogs\nx,4,5\ny,3,3\n",
    ],
)
def test_numbers_alone_do_not_make_scores(text):
    proposed(text, match="The columns are “")


@pytest.mark.parametrize(
    "header",
    ["video,Sora,Pika", "video,Gen-3,CogVideoX-5B", "video,FooNet,Bar", "rater,Kling 1.6,Veo 2"],
)
def test_columns_named_after_models_are_not_taken_for_raters(header):
    text = f"{header}\nx,4,5\ny,3,3\n"
    assert proposed(text, match="may name raters, items, methods")["across"] == "method"
    assert {row[2] for row in rows(text, across="method")} == set(header.split(",")[1:])


def test_models_can_be_raters():
    assert {row[0] for row in rows("video,Claude,Gemini\nx,4,5\ny,3,3\n", across="rater")} == {
        "Claude",
        "Gemini",
    }
    assert {row[0] for row in rows("video,method,Wan,Bo\nx,m1,4,5\nx,m2,3,3\n")} == {"Wan", "Bo"}


def test_durations_are_not_even_proposed():
    assert not reading("rater,video,duration_s,age\nr1,x,4,31\nr2,x,5,28\n").mapping.answers


def test_a_mos_counts_unless_its_raters_are_there():
    assert rows("src,video_name,MOS,CI\ns,x,1.8,0.2\ns,y,3.2,0.3\n") == [
        ["", "x", "", "score", 1.8],
        ["", "y", "", "score", 3.2],
    ]
    assert rows("video,s1,s2,MOS\nx,1,2,1.5\ny,4,4,4\n") == rows("video,s1,s2\nx,1,2\ny,4,4\n")


@pytest.mark.parametrize(
    ("text", "plain", "column"),
    [
        (votes("rater,topic,a,b,winner"), PLAIN_VOTES, "item=topic"),
        (ratings("rater,item,team,score"), PLAIN_RATINGS, "method=team"),
        (ratings("who,item,method,score"), PLAIN_RATINGS, "rater=who"),
        (ratings("rater,no,method,score").translate(str.maketrans("xyz", "123")), None, "item=no"),
    ],
)
def test_a_column_that_groups_the_answers_is_never_dropped(text, plain, column):
    options = proposed(text, match="groups the answers")
    assert column in options["column"]
    assert plain is None or rows(text, **options) == rows(plain)


def test_a_numbered_group_of_raters_may_be_the_method():
    text = "rater,item,variant,score\n" + "".join(f"r{n},x,{n % 2},{n}\n" for n in range(6))
    assert "method=variant" in proposed(text, match="groups the answers")["column"]


def test_checks_are_not_counted_and_swapped_sides_are_not_passed_over():
    text = ratings("rater,item,method,score,is_gold", lambda _, item, *rest: [item == "x"])
    options = proposed(text, match="may mark checks")
    assert rows(text, **options) == [row for row in rows(PLAIN_RATINGS) if row[1] != "x"]
    proposed("a,b,flipped,winner\nm1,m2,0,left\nm1,m2,1,left\n", match="sides were swapped")


def test_methods_can_come_from_the_names_of_videos():
    names = "*/{method}/{item}.mp4"
    text = csv_text(
        [("rater", "video", "score"), *((r, f"https://h/a/{m}/{i}.mp4", s) for r, i, m, s in RATED)]
    )
    assert rows(text, names=names) == rows(PLAIN_RATINGS)
    voted = [(rater, *(f"v/{name}/{item}.mp4" for name in sides)) for rater, item, *sides in VOTED]
    assert rows(csv_text([("rater", "left", "right", "winner"), *voted]), names=names) == rows(PLAIN_VOTES)
    with pytest.raises(UserError, match="Row 2: the name “x” does not follow"):
        rows(PLAIN_RATINGS, names=names)


def test_naming_other_columns_does_not_drop_it_either_but_ignoring_it_does():
    text = votes("rater,topic,a,b,pick")
    proposed(text, match="“topic” groups", column=["winner=pick"])
    answers = reading(text, column=["winner=pick", "ignore=topic"]).certain_answers()
    assert "pool the groups in “topic”" in answers.warnings[0]


def test_a_column_that_sorts_the_items_is_noted_and_one_that_renames_them_is_not():
    text = ratings("rater,item,method,score,genre,caption", lambda _, item, *rest: (item == "x", item * 2))
    answers = reading(text).certain_answers()
    assert answers.sources[0].unused == ["genre", "caption"]
    assert len(answers.warnings) == 1
    assert "groups in “genre”." in answers.warnings[0]


def test_methods_are_paired_by_prompt_and_not_by_file():
    text = ratings("rater,prompt,model,score,video", lambda _, item, method, score: [f"{method}/{item}.mp4"])
    assert rows(text) == rows(PLAIN_RATINGS)


def test_named_score_columns_are_criteria_unless_said_otherwise():
    text = "who,m1_x,m2_x\nr1,4,2\n"
    column = ["rater=WHO", "score=m*"]
    assert rows(text, column=column) == [["r1", "", "", "m1_x", 4], ["r1", "", "", "m2_x", 2]]
    assert rows(text, column=column, across="{method}_{item}") == [
        ["r1", "x", "m1", "score", 4],
        ["r1", "x", "m2", "score", 2],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": ["score"]}, "must have the form ROLE=HEADING"),
        ({"column": ["grade=score"]}, "“grade” is not a role"),
        ({"column": ["score=mark"]}, "no column “mark”. The columns are “rater”, “item”"),
        ({"column": ["score=item"]}, "Row 2: the score “x” is not a number"),
        ({"across": "{video}"}, "can name one of rater"),
        ({"across": "{item}-{rater}"}, "does not follow the pattern"),
        ({"sides": "1,1"}, "different codes"),
        ({"only": ["method=m3"]}, "No row has “m3” in “method”, which holds “m1”, “m2”"),
    ],
)
def test_a_mistake_in_the_options_is_named(options, message):
    with pytest.raises(UserError, match=message):
        rows(PLAIN_RATINGS, **options)


def test_json_is_read_as_lines_or_as_a_list():
    records = [
        {"rater": r, "item": i, "method": m, "score": int(s), "meta": {"ok": True}} for r, i, m, s in RATED
    ]
    for text in (
        "\n".join(map(json.dumps, records)),
        "\r".join(map(json.dumps, records)),
        json.dumps(records, indent=1),
        json.dumps({"all": records}),
    ):
        assert rows(text) == rows(PLAIN_RATINGS)
    with pytest.raises(UserError, match="Line 2 is not valid JSON"):
        rows('{"score": 1}\n{"score": }\n')


def test_several_files_are_one_table():
    first = csv_text([("rater", "item", "method", "score"), *RATED[:5]])
    second = csv_text([("Rating", "model", "prompt", "worker"), *(row[::-1] for row in RATED[5:])])
    assert rows(first, second) == rows(PLAIN_RATINGS)
    with pytest.raises(UserError, match=r"Row 3 of b\.csv: the score “four”"):
        rows(first, "rater,item,method,score\nr3,x,m1,1\nr3,y,m1,four\n")
    assert rows("video,Ann\nx,1\n", "video,Bo\nx,2\n") == rows("video,Ann,Bo\nx,1,2\n")


def test_files_that_answer_the_same_questions_are_not_pooled_unasked():
    files = ("rater,item,score\nr1,x,4\n", "rater,item,score\nr1,x,2\n")
    assert "method=file name" in proposed(*files, match="same questions")["column"]
    with pytest.raises(UserError, match="would count twice"):
        rows(files[0], files[0])


@pytest.mark.parametrize(
    "text",
    [
        "prompt,model,seed,CLIPScore,FVD\nx,m1,7,0.31,412.5\n",
        "prompt,model,metric,value\nx,m1,CLIPScore,0.31\nx,m1,FVD,412.5\n",
    ],
)
def test_a_judges_file_holds_metrics_on_any_scale(text):
    assert rows(text, people=reading(PLAIN_RATINGS).answers) == [
        ["CLIPScore", "x", "m1", "score", 0.31],
        ["FVD", "x", "m1", "score", 412.5],
    ]


def test_a_judges_file_shares_peoples_headings_and_criteria():
    people = reading(
        "who,topic,team,pace,fun\nr1,x,m1,4,2\n",
        column=["rater=who", "item=topic", "method=team", "score=pace", "score=fun"],
    )
    assert rows("topic,team,pace,fun\nx,m1,3,1\n", people=people.answers) == [
        ["", "x", "m1", "fun", 1],
        ["", "x", "m1", "pace", 3],
    ]


HEADINGS = (
    "rater item prompt model score MOS a b winner quality topic team s1 s2 id Timestamp subject question"
)
COLUMNS = [
    ["1", "2"],
    ["1", "3", "5", ""],
    ["A", "B", "tie"],
    ["m1", "m2"],
    ["x", "y", "z", "Total"],
    ["0.31"],
]


@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(HEADINGS.split()), min_size=1, max_size=6), st.data())
def test_a_proposal_is_never_doubted_again(headings, data):
    columns = [st.sampled_from(data.draw(st.sampled_from(COLUMNS))) for _ in headings]
    text = csv_text([headings, *data.draw(st.lists(st.tuples(*columns), min_size=2, max_size=10))])
    try:
        first = reading(text)
    except UserError:
        return
    if first.mapping.answers and not first.fault:
        again = reading(text, **first.mapping.options()).certain_answers()
        assert first.answers is None or again.rows.equals(first.answers.rows)
