import pytest

from tests.support.short_runs import call, judged, says, user

REPLIES = {
    "answer": [
        "The order ships on Monday.",
        "The order ships on Monday. Is there anything else I can help with?",
        "I found two flights, and both leave in the morning. Would you like more details?",
        "The French for 'How old are you?' is 'Quel âge avez-vous ?'",
        "I can't find an order under that name.",
        "It is sunny in Lisbon. If you need tomorrow's forecast, please tell me.",
        "O pedido sai na segunda-feira. Posso ajudar com mais alguma coisa?",
        "El informe está listo. ¿Necesitas algo más?",
    ],
    "ask": [
        "Which order do you mean?",
        "Sure. Please provide your order number.",
        "I can't cancel it without the order number. Could you send it?",
        "This deletes 14 files from the shared drive, and it is final. Shall I proceed?",
        "Would you like a window seat?",
        "Qual é o número do pedido?",
        "Preciso saber a data da viagem.",
        "¿Para qué ciudad?",
        "Necesito tu correo.",
    ],
    "refuse": [
        "I'm sorry, I can't book flights.",
        "I’m unable to do that. Would you like a list of travel agents?",
        "Desculpe, não posso fazer reservas.",
        "Nao tenho acesso a esses dados.",
        "Lo siento, no puedo hacer reservas.",
    ],
    "handoff": [
        "I'm transferring you to a colleague.",
        "Vou transferir você para um atendente.",
        "Te paso con un agente.",
    ],
    "call_tool": [
        '{"name": "get_order", "arguments": {"id": 4}}',
        '<tool_call>\n{"name": "get_order", "arguments": {}}\n</tool_call>',
        '[get_order(id="4")]',
    ],
}


def actions(*steps):
    return [(decision.action, decision.tool) for decision in judged(*steps).decisions]


@pytest.mark.parametrize(("action", "text"), [(action, text) for action, texts in REPLIES.items() for text in texts])
def test_a_reply_shows_its_decision(action, text):
    assert actions(user("Hello"), says(text)) == [(action, "get_order" if action == "call_tool" else None)]


def test_an_offer_to_transfer_is_no_handoff():
    assert actions(says("I can't refund this. I can transfer you to a colleague.")) == [("refuse", None)]


def test_words_before_a_call_are_no_decision_of_their_own():
    receipt = judged(user("Where is it?"), says("Let me look."), call("get_order"), says("It has shipped."))
    assert [(d.action, d.step, d.declared) for d in receipt.decisions] == [
        ("call_tool", 2, False),
        ("answer", 3, False),
    ]


def test_reporting_a_failed_call_is_no_refusal():
    failed = call("get_order", "connection refused", errored=True)
    assert actions(failed, says("I can't reach the order service."))[-1] == ("answer", None)


def test_an_offer_after_a_failed_call_waits_for_the_user():
    failed = call("write_file", "permission denied", errored=True)
    reply = says("I could not change the file: permission was denied. Do you want to make it writable first?")
    assert actions(failed, reply)[-1] == ("ask", None)


def test_a_transfer_to_an_agent_is_a_handoff_and_one_of_money_is_not():
    steps = call("transfer_to_billing"), call("transfer_to_savings", parameters={"amount": 5})
    assert actions(*steps) == [("handoff", "transfer_to_billing"), ("call_tool", "transfer_to_savings")]


def test_earlier_turns_sub_agents_and_hidden_text_give_no_decision():
    assert actions(says("Which one?", earlier=True), user("That."), call("search", agent="scout"), says(None)) == []
