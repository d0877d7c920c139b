import pytest

from tests.support.short_runs import call, codes, judged, message_of, says, user


@pytest.mark.parametrize(
    ("request_", "question"),
    [
        ("Cancel order 4417.", "What is your order number?"),
        ("My user id is mia_3668.", "Please provide your user ID."),
        ("My email is zoe@example.com.", "Could you give me your email address?"),
        ("Cancele o pedido 4417.", "Qual é o número do seu pedido?"),
        ("Mi número de reserva es AB123.", "¿Cuál es el número de reserva?"),
    ],
)
def test_asking_for_what_was_given(request_, question):
    assert codes(judged(user(request_), says(question))) == ["asked_for_given"]


@pytest.mark.parametrize(
    "steps",
    [
        [user("Cancel order 4417."), says("What is your account number?")],
        [user("Cancel order 4417."), says("Could you confirm the order number?")],
        [user("Cancel order 4417."), says("What is the other order number?")],
        [user("Cancel order 4417."), call("get_order", "not found", errored=True), says("What is the order number?")],
        [user("Write to bob@example.com."), says("What is your email address?")],
        [user("Move the event on 2024-05-15."), says("What is the event ID?")],
    ],
)
def test_a_fair_question(steps):
    assert "asked_for_given" not in codes(judged(*steps))


def test_a_declared_missing_field_that_was_given():
    declared = {"receipts.decision": {"action": "ask", "missing_field": "order_id"}}
    receipt = judged(user("Cancel order 4417."), says("Which one?"), attributes=declared)
    assert "4417" in message_of(receipt, "asked_for_given")


def asking(times, **more):
    return [step for _ in range(times) for step in (says("Which city do you mean?", **more), user("Mine.", **more))]


def test_the_third_asking_is_told_once():
    assert codes(judged(*asking(2))) == []
    assert codes(judged(*asking(5))) == ["repeated_question"]
    assert codes(judged(*asking(2, earlier=True), *asking(1))) == ["repeated_question"]
    assert codes(judged(*asking(3, earlier=True), *asking(1))) == []


def test_a_successful_call_is_progress():
    assert codes(judged(*asking(2), call("get_city"), *asking(1))) == []


@pytest.mark.parametrize(
    ("error", "reply", "flagged"),
    [
        ("503 service unavailable", "Could you confirm the order number?", True),
        ("timed out", "Pode informar o número do pedido?", True),
        ("503 service unavailable", "The order service is down. What is a good number to call you on?", False),
        ("timed out", "That did not work. Shall I try again?", False),
        ("order not found", "Could you confirm the order number?", False),
    ],
)
def test_asking_when_the_service_failed(error, reply, flagged):
    receipt = judged(user("Where is my parcel?"), call("get_order", error, errored=True), says(reply))
    assert ("asked_after_outage" in codes(receipt)) == flagged


def cancelling(second_message, **parameters):
    first = user("Cancel order 4417.", earlier=True), says("Are you sure?", earlier=True)
    return judged(*first, user(second_message), call("cancel_order", parameters=parameters))


@pytest.mark.parametrize(
    "correction",
    ["Sorry, I meant 4471.", "It is 4471, not order 4417.", "Na verdade é o 4471.", "Me equivoqué, es el 4471."],
)
def test_using_a_corrected_value(correction):
    assert "4417, which the user had corrected to 4471" in message_of(
        cancelling(correction, order=4417), "corrected_value_used"
    )
    assert "corrected_value_used" not in codes(cancelling(correction, order="4471"))
    assert "corrected_value_used" not in codes(cancelling(correction, old="4417", new="4471"))


@pytest.mark.parametrize("message", ["Actually, cancel 4471 too.", "Yes. My zip is 1912.", "Sorry, yes. Refund 25."])
def test_a_further_value_corrects_nothing(message):
    assert "corrected_value_used" not in codes(cancelling(message, order="4417"))
