import msgspec
import pytest
from msgspec.structs import replace

from receipts.triage.examples import example_of
from receipts.triage.features import Features, features_of
from receipts.triage.labels import outcome_of, went_wrong
from receipts.triage.model import TriageError, decode_model
from receipts.triage.scoring import assess
from receipts.triage.training import train
from tests.support.labelled import labelled_mailings, mailing
from tests.support.transcripts import lines, runs_in, saved


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    runs = runs_in(saved(tmp_path_factory.mktemp("runs") / "runs.jsonl", lines(*labelled_mailings())))
    return [example_of(run, not outcome_of(run)) for run in runs]


@pytest.fixture(scope="module")
def document(examples):
    return msgspec.json.encode(train(examples))


def test_a_saved_model_ranks_runs_of_a_new_task_and_says_why(document, read):
    model = decode_model(document)
    runs = read(mailing("a", "zed", True), mailing("b", "zed", False))
    guessed, careful = (assess(model.scorer, features_of(run)) for run in runs)
    assert (model.validation.held_out, model.validation.groups, model.validation.auroc) == ("task", 10, 1)
    assert 0 <= careful.risk < 0.3 < 0.7 < guessed.risk <= 1
    assert guessed.reasons and not careful.reasons


def test_the_model_holds_no_text_of_a_run(document):
    assert not [word for word in (b"firm.test", b"send_email", b"mail-ana", b"green", b"small") if word in document]


def test_knowing_the_task_by_heart_does_not_pass_validation(examples):
    """Half the tasks always fail, and each shows in a measure of its own."""
    tasks = sorted({example.task for example in examples})
    by_heart = [
        replace(one, failed=tasks.index(one.task) < 5, features=Features({one.task: 1}, {"model": set()}))
        for one in examples
    ]
    model = train(by_heart)
    assert model.scorer is None
    assert not model.validation.beats_chance


def test_requests_are_held_out_where_tasks_are_too_few(examples):
    validation = train([replace(example, task="mail") for example in examples]).validation
    assert (validation.held_out, validation.groups) == ("request", 10)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda one: replace(one, failed=False), "there are 0 and 40"),
        (lambda one: replace(one, task=None, request="same"), "5 different tasks or requests"),
        (lambda one: replace(one, task="hard") if one.failed else one, "come from one task"),
    ],
)
def test_labels_that_cannot_be_validated_are_refused(examples, change, message):
    with pytest.raises(TriageError, match=message):
        train([change(example) for example in examples])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model.update(features_version=0), "another version"),
        (lambda model: model.pop("validation"), "not a triage model"),
        (lambda model: model["scorer"].update(trees=[[[0, 0, 0, 1, 1], [0, 0, 0, 1, 1]]]), "damaged"),
        (lambda model: model["scorer"].update(trees=[[[0, 999, 0, 1, 1], [0]]]), "damaged"),
        (lambda model: model["scorer"].update(measures=[["calls", 0, 0, 0, 0]]), "not a triage model"),
    ],
)
def test_a_damaged_model_is_refused(document, damage, message):
    model = msgspec.json.decode(document)
    damage(model)
    with pytest.raises(TriageError, match=message):
        decode_model(msgspec.json.encode(model))


@pytest.mark.parametrize(
    ("outcome", "verdict", "findings", "reviews", "expected"),
    [
        (False, "verified", [], [("verified", True)], True),
        (None, "unbacked", [], [], None),
        (None, "unbacked", [], [("unbacked", True)], True),
        (None, "unbacked", [], [("unbacked", False)], False),
        (None, "backed", [], [("backed", False), ("backed", False), ("backed", True)], True),
        (None, "backed", [], [("backed", False), ("backed", True)], None),
        (None, "inconclusive", [], [("inconclusive", False)], None),
        (None, "verified", [], [], False),
        (None, "contradicted", ["state_mismatch"], [], True),
        (None, "contradicted", ["state_mismatch"], [("contradicted", False)], False),
    ],
)
def test_labels(outcome, verdict, findings, reviews, expected):
    assert went_wrong(outcome, verdict, findings, reviews) is expected
