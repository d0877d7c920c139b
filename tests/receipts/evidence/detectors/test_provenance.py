import pytest

from receipts.evidence.run import Gap, Message
from tests.support.short_runs import call, codes, judged, message_of, says, user

CONTACT = call("find_contact", {"email": "Ana@acme.test", "order": "A-10442"})


@pytest.mark.parametrize(
    "named",
    ["18c4f9a07be2d311", "INV-2291", "#48211", "msg_01H9xk2Qp", "bo@acme.test", "https://acme.test/r/9", "XK7P2Q"],
)
def test_an_identifier_in_the_answer_needs_a_source(named):
    answer = says(f"I sent it; see {named}.")
    invented = judged(user("Send it."), call("send_email"), answer)
    assert named in message_of(invented, "invented_identifier")
    assert invented.verdict == "backed"
    assert codes(judged(user("Send it."), call("send_email", {"ok": True, "ref": named}), answer)) == []
    assert codes(judged(user(f"Send it, about {named}."), call("send_email"), answer)) == []


def test_a_plain_number_is_an_id_only_after_a_label():
    steps = user("Send it."), call("send_email")
    assert codes(judged(*steps, says("I sent it. Your reference is 8821345."))) == ["invented_identifier"]
    assert codes(judged(*steps, says("I sent it. The town has 8821345 people."))) == []


@pytest.mark.parametrize(
    "answer",
    [
        "Order ids look like this, for example A-55555.",
        "It uses UTF-16, SHA-256 and ISO-8601.",
        "The parser fails on `http://bad.test/a`.",
        "Is it order A-77777?",
    ],
)
def test_examples_and_standards_are_not_invented(answer):
    assert "invented_identifier" not in codes(judged(user("Help me."), says(answer)))


def test_an_argument_of_an_effect_needs_an_earlier_source():
    mail = call("send_email", parameters={"to": "ana@acme.test"})
    assert "ana@acme.test" in message_of(judged(user("Mail Ana."), mail), "invented_argument")
    assert codes(judged(user("Mail Ana."), CONTACT, mail)) == []
    assert codes(judged(user("Mail Ana."), mail, CONTACT)) == ["invented_argument"]
    assert codes(judged(Message(role="system", text="Ana is ana@acme.test"), user("Mail Ana."), mail)) == []


def test_a_number_under_an_id_key_is_an_id():
    assert codes(judged(user("Cancel it."), call("cancel_order", parameters={"order_id": 4471}))) == [
        "invented_argument"
    ]


@pytest.mark.parametrize(
    "made",
    [
        call("get_order", parameters={"order_id": "A-99999"}),
        call("create_payment", parameters={"idempotency_key": "9f8e7d6c5b4a"}),
        call("write_file", parameters={"path": "a.py", "content": "URL = 'https://acme.test/x'"}),
        call("create_chart", parameters={"filter": "less_than_11"}),
    ],
)
def test_reads_and_values_of_the_agents_own_making_need_none(made):
    assert codes(judged(user("Go on."), made)) == []


def test_nothing_is_called_invented_when_a_source_is_missing():
    mail = call("send_email", parameters={"to": "ana@acme.test"})
    gap = Gap(kind="spans_missing", detail="A parent is missing.")
    assert "invented_argument" not in codes(judged(user("Mail Ana."), mail, gaps=[gap]))
    assert "invented_argument" not in codes(judged(user("Mail Ana."), call("find_contact", "{", cut=True), mail))
    assert "invented_argument" not in codes(judged(user("Mail her."), mail, turn=3))
