import numpy as np
import pytest

from endoloop.methods import UNKNOWN
from endoloop.methods.labels import DEFINITE, Label, resolve
from endoloop.methods.runs import runs_of
from endoloop.methods.strategies.boundary import next_question
from tests.support.label_oracle import definite_labels

FRAMES, PHASES = 200, 5
LABELLED = {origin: origin for origin in [*DEFINITE, "answered", "spread"]}
EVERYTHING = LABELLED | {"guessed": "guessed", "predicted": "predicted"}
TRUTH = np.repeat(range(PHASES), [20, 50, 30, 70, 30])


def answer(frame, phase, source="answered"):
    return Label(frame, frame + 1, phase, source)


def edit(start, phase, end=FRAMES):
    return Label(start, end, phase, "edited")


def resolved(*labels):
    return resolve(labels, FRAMES, PHASES)


def answer_the_queue(*labels):
    labels = list(labels)
    while question := next_question(resolved(*labels).evidence):
        label = answer(question.sample, int(TRUTH[question.sample]))
        labels.append(label._replace(is_spot_check=question.reason == "spot_check"))
    return labels


def test_an_overruled_answer_counts_nowhere():
    others, ruling = [answer(20, 0), answer(180, 1)], answer(100, 1, "adjudicated")
    overruled, never_given = resolved(*others, answer(100, 3), ruling), resolved(*others, ruling)
    assert overruled.spans(EVERYTHING) == never_given.spans(EVERYTHING)
    assert overruled.evidence.answers == never_given.evidence.answers
    assert set(overruled.likeliest[100:181]) == {1}


def test_what_an_adjudicator_cannot_tell_is_neither_learned_nor_asked_again():
    labels = resolved(answer(100, 3), answer(100, 3), answer(100, UNKNOWN, "adjudicated"))
    assert labels.spans(EVERYTHING) == []
    assert labels.evidence.skipped == {100}
    assert labels.is_decided[100]


def test_a_tail_is_shown_over_the_model_but_counts_only_where_it_starts():
    labels = resolved(edit(0, 0), edit(50, 1))
    assert labels.spans(EVERYTHING, predicted=np.full(FRAMES, 4)) == [
        (0, 50, 0, "edited"),
        (50, 51, 1, "edited"),
        (51, FRAMES, 1, "guessed"),
    ]
    assert runs_of(labels.to_learn(spreads=True)) == [(0, 50, 0), (50, 51, 1)]


@pytest.mark.parametrize("drawn", [[edit(20, 1)], [edit(0, 0), edit(20, 1), edit(70, 2)]])
def test_later_answers_replace_a_tail_and_the_next_edit_does_not_bring_it_back(drawn):
    labels = answer_the_queue(*drawn)
    assert resolved(*labels).trusted.tolist() == TRUTH.tolist()
    assert resolved(*labels, edit(170, 4)).trusted.tolist() == TRUTH.tolist()


def test_an_edit_to_the_end_of_a_whole_timeline_is_no_tail():
    for source in "imported", "confirmed":
        labels = resolved(Label(0, FRAMES - 3, 0, source), edit(150, 1))
        assert runs_of(labels.to_measure()) == [(0, 150, 0), (150, FRAMES, 1)]


def test_an_adjudication_does_not_complete_a_tail():
    labels = resolved(edit(10, 0), answer(150, 3, "adjudicated"))
    assert runs_of(labels.definite) == [(10, 11, 0), (150, 151, 3)]


def test_a_moved_boundary_stays_where_it_was_put_and_brings_no_question():
    labels = resolved(*answer_the_queue(), edit(70, 1, end=80))
    assert [run.start for run in runs_of(labels.trusted)] == [0, 20, 80, 100, 170]
    assert next_question(labels.evidence) is None


def test_blanked_samples_keep_their_labels_but_neither_train_nor_measure():
    blanked = np.arange(FRAMES) < 30
    labels = resolve([Label(0, FRAMES, 2, "imported")], FRAMES, PHASES, blanked=blanked)
    assert labels.labelled_share == 1
    assert runs_of(labels.to_learn(spreads=True)) == [(30, FRAMES, 2)]
    assert runs_of(labels.to_measure()) == [(30, FRAMES, 2)]


def random_label(random, samples):
    source = random.choice(["answered", *DEFINITE], p=[0.45, 0.1, 0.07, 0.35, 0.03])
    phase = int(random.integers(PHASES))
    if source in {"answered", "adjudicated"}:
        return answer(
            int(random.choice(samples)), phase if random.random() < 0.9 else UNKNOWN, source
        )
    start = 0 if source == "confirmed" else int(random.integers(FRAMES))
    to_the_end = source == "confirmed" or random.random() < 0.4
    return Label(
        start, FRAMES if to_the_end else int(random.integers(start, FRAMES)) + 1, phase, source
    )


def per_frame(spans):
    return {frame: tuple(said) for start, end, *said in spans for frame in range(start, end)}


def test_every_view_of_random_labels_tells_the_same():
    random = np.random.default_rng(0)
    for _ in range(300):
        samples = np.arange(0, FRAMES, random.choice([1, 7, 25]))
        labels = [random_label(random, samples) for _ in range(random.integers(12))]
        found = resolve(labels, FRAMES, PHASES, samples=samples)
        shown = per_frame(found.spans(EVERYTHING, random.integers(PHASES, size=len(samples))))
        labelled = per_frame(found.spans(LABELLED))

        definite = {frame: said for frame, said in shown.items() if said[1] in DEFINITE}
        expected = definite_labels(labels, FRAMES, samples.tolist())
        assert definite == {frame: label[2:4] for frame, label in expected.items()}, labels
        assert labelled == {frame: said for frame, said in shown.items() if said[1] in LABELLED}
        stated = per_frame(found.spans({each: each for each in [*DEFINITE, "answered"]}))
        for frames, phases in (labelled, found.trusted), (stated, found.stated):
            assert [frames.get(each, [UNKNOWN])[0] for each in samples] == phases.tolist()
        if question := next_question(found.evidence):
            assert not found.is_decided[question.sample]

        # An overruled answer might as well have said anything else.
        ruled = {label.start for label in labels if label.source == "adjudicated"}
        otherwise = [
            label._replace(phase=(label.phase + 1) % PHASES)
            if label.source == "answered" and label.start in ruled and label.phase != UNKNOWN
            else label
            for label in labels
        ]
        again = resolve(otherwise, FRAMES, PHASES, samples=samples)
        assert again.spans(EVERYTHING) == found.spans(EVERYTHING)
