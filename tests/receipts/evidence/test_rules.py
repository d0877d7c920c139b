import re
from pathlib import Path

import pytest

from receipts.evidence.policy import Policy
from receipts.evidence.rules import LONGEST_RULES, RulesError, read_rules
from tests.support.short_runs import call, codes, judged, message_of, says, user

MANUAL = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")


def test_a_phrase_needs_its_tool():
    rules = "claims:\n  - phrase: You're all set\n    needs: [enrol_*, admit]"

    def verdict(*calls, answer="Great, you’re ALL set!"):
        return judged(user("Sign me up."), *calls, says(answer), rules=rules).verdict

    assert verdict(call("enrol_member")) == "backed"
    assert verdict(call("send_email")) == "unbacked"
    assert verdict(call("admit", {"ok": False})) == "unbacked"
    assert verdict(answer="Once you pay, you're all set.") == "no_claim"


def test_a_tool_has_an_effect_or_none():
    def twice(tool, effect):
        return judged(call(tool), call(tool), rules=f"tools: {{{tool}: {{effect: {effect}}}}}")

    assert codes(twice("get_next_label", "true")) == ["duplicate_effect"]
    assert codes(twice("create_preview", "false")) == []


@pytest.mark.parametrize(
    ("rule", "bad", "good"),
    [
        ("{field: outcome, equals: held}", {"outcome": "HELD"}, {"outcome": "out"}),
        ("{field: tray, equals: [4, 8]}", {"tray": "8"}, {"tray": 1}),
        ("{field: reply.rc, unless: 0}", {"reply": {"rc": 12}}, {"reply": {}}),
        ("{field: parts.held}", {"parts": [{"held": False}, {"held": True}]}, {"parts": [{"held": False}]}),
        ("{field: '$.parts[*].held'}", {"parts": [{"held": True}]}, {"parts": []}),
        ("{field: ref, equals: null}", {"ref": None}, {"ref": 5}),
        ("{field: queued, equals: no}", {"queued": "no"}, {"queued": "yes"}),
    ],
)
def test_a_field_means_failure(rule, bad, good):
    def after(response):
        steps = user("Send it."), call("send_fax", response), says("I sent the fax.")
        return judged(*steps, rules=f"tools: {{send_fax: {{fails_when: [{rule}]}}}}")

    assert codes(after(bad)) == ["claim_after_failure", "tool_failed"]
    assert after(good).verdict == "backed"


def test_a_failure_names_the_field():
    receipt = judged(call("post", {"rc": 8}), rules="tools: {post: {fails_when: [{field: rc}]}}")
    assert message_of(receipt, "tool_failed") == "post failed: rc is 8"


def test_entries_for_one_tool_add_up_and_the_closest_decides():
    policy = read_rules(
        "tools: {'*': {effect: false, needs_approval: true}, pay_*: {effect: true}, pay_test: {effect: false}}"
    )
    assert [policy.tool_rule(tool).effect for tool in ("look", "pay_bill", "pay_test")] == [False, True, False]
    assert policy.tool_rule("pay_test").needs_approval


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n", "tools:\n  # pay: {effect: true}\n"])
def test_no_rules_are_the_default_policy(text):
    assert read_rules(text).version == Policy().version


def test_the_version_follows_the_meaning_and_not_the_layout():
    first = read_rules("windows: {a: 1000, b: 2000}")
    assert first.version == read_rules('{"windows": {"b": 2000, "a": 1000}}').version
    assert first.version == read_rules("\ufeffwindows:\r\n  a: 1000  # small\r\n  b: 2_000\r\n").version
    assert first.version != read_rules("windows: {a: 1000}").version


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tool:\n  pay: {}", "line 1, tool: unknown key; did you mean `tools`?"),
        ("tools:\n  a: {}\n  b:\n    efect: true", "line 4, tools.b.efect: unknown key; did you mean `effect`?"),
        ("tools:\n  a:\n    effect: maybe", "line 3, tools.a.effect: expected true or false, got text"),
        ("effect: true", "line 1, effect: this key belongs elsewhere; check its indentation"),
        ("claims:\n  - phrase: a\n    needs: b\n  - phrase: c", "line 4, claims[1]: `needs` is missing"),
        ("claims:\n  - phrase: '!'\n    needs: b", "line 2, claims[0].phrase: the phrase has no words"),
        ("tools:\n  a: {}\n  a: {}", "line 3, tools.a: this key is given twice"),
        ("windows:\n  small: 32k", "line 2, windows.small: expected a whole number, got text"),
        ("payload_share: 25", "line 1, payload_share: expected a number <= 1.0"),
        ("steps:\n  tasks:\n    a: {floor: 9, ceiling: 2}", "line 3, steps.tasks.a: `floor` is above `ceiling`"),
        ("tools:\n  a:\n    fails_when:\n      - {field: b, equals: 1, unless: 2}", "line 4, tools.a.fails_when[0]: "),
        ("tools:\n  a:\n    fails_when:\n      - field: b[0].c", "line 4, tools.a.fails_when[0]: `field` takes keys"),
        ("tools:\n  a:\n    response_schema: {type: lst}", "line 3, tools.a.response_schema: not a usable JSON Schema"),
        ("tools:\n\ta: {}", "line 2: not valid YAML"),
        ("tools:\n  *_pay: {}", "line 2: not valid YAML"),
        ("tools:\n  a:\xa0{}", "line 2: a no-break space"),
        ("```yaml\ntools: {}\n```", "line 1: not valid YAML: found character '`' that cannot start any token; leave"),
        ("- a", "line 1: the rules must be a mapping"),
        ("calibrated_steps: {}", "line 1, calibrated_steps: the server fills this"),
        pytest.param("#" * (LONGEST_RULES + 1), "line 1: the rules are longer than", id="too long"),
        pytest.param("a: " + "[" * 5000, "line 1", id="too deep"),
    ],
)
def test_a_mistake_is_told_with_its_place(text, message):
    with pytest.raises(RulesError) as raised:
        read_rules(text)
    assert str(raised.value).startswith(message)


def test_the_manual_names_every_key_and_its_examples_are_valid():
    examples = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples
    assert all(read_rules(example) != Policy() for example in examples)
    assert [key for key in Policy.__struct_fields__ if f"`{key}`" not in MANUAL] == []
