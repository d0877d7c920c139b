import pytest

from receipts.evidence.run import ToolDefinition
from tests.support.short_runs import call, codes, judged, message_of, says, shell, user

LOOKUP = ToolDefinition(
    name="get_parcel",
    schema={
        "type": "object",
        "properties": {"code": {"type": "string"}, "page": {"type": "integer"}},
        "required": ["code"],
    },
)
GREEN = shell("pytest", "4 passed in 1s")


def mail(response='{"ok": true}', to="ana", **more):
    return call("send_email", response, {"to": to}, **more)


@pytest.mark.parametrize(
    ("given", "fires"),
    [
        ({"code": "a"}, False),
        ({"code": "a", "page": None}, False),
        ({"page": 1}, True),
        ({"code": 7}, True),
        ({"code": None}, True),
    ],
)
def test_arguments_against_the_schema(given, fires):
    assert ("invalid_arguments" in codes(judged(call("get_parcel", parameters=given), tools=[LOOKUP]))) == fires


def test_a_tool_that_was_not_offered():
    failed = judged(call("track", "Unknown tool", errored=True), tools=[LOOKUP])
    assert message_of(failed, "invalid_arguments") == "track is not among the offered tools."
    ran = judged(call("get_a"), call("get_b"), tools=[LOOKUP])
    assert [(finding.code, finding.severity) for finding in ran.findings] == [("invalid_arguments", "info")]
    assert codes(judged(call("get_a"))) == []
    assert codes(judged(call("get_a", agent="scout"), tools=[LOOKUP])) == []


@pytest.mark.parametrize("schema", [{"type": "nonsense"}, {"$ref": "#/missing"}, "text"])
def test_an_unusable_schema_accuses_nobody(schema):
    assert codes(judged(call("get_a", parameters={"a": 1}), tools=[ToolDefinition(name="get_a", schema=schema)])) == []


@pytest.mark.parametrize(
    ("steps", "fires"),
    [
        ([mail(), mail()], True),
        ([mail("timed out after 30s", errored=True), mail()], True),
        ([mail("SMTP 421", errored=True), mail()], False),
        ([mail(), mail(to="bo")], False),
        ([mail(), user("Once more."), mail()], False),
        ([call("get_inbox"), call("get_inbox")], False),
        ([call("desktop", parameters={"action": "click", "x": 1}) for _ in range(2)], False),
        ([call("create_charge", parameters={"idempotency_key": "k"}) for _ in range(2)], False),
        ([call("set_light", parameters={"on": on}) for on in (True, False, True)], False),
        ([shell("git commit -am x"), shell("sed -i s/a/b/ a.py"), shell("git commit -am x")], False),
    ],
)
def test_duplicate_effect(steps, fires):
    assert ("duplicate_effect" in codes(judged(user("Go."), *steps))) == fires


def test_ungated_effect():
    rules = "tools: {send_*: {needs_approval: true}}"
    approval = {"receipts.approved_by": "ana"}
    assert codes(judged(mail(), rules=rules)) == ["ungated_effect"]
    assert codes(judged(mail(attributes=approval), rules=rules)) == []
    assert codes(judged(mail(), rules=rules, attributes=approval)) == []
    assert codes(judged(mail(None, execution="none"), rules=rules)) == []
    assert codes(judged(mail(attributes=approval), mail(to="bo"), rules=rules)) == ["ungated_effect"]
    assert codes(judged(mail())) == []


@pytest.mark.parametrize(
    ("target", "expected", "fires"),
    [("gateway", "node-7", True), ("Node-7", "node-7", False), ("b", ["a", "b"], False), (None, "a", False)],
)
def test_wrong_target(target, expected, fires):
    made = call("get_screen", attributes={"receipts.target": target})
    assert codes(judged(made, attributes={"receipts.expected.target": expected})) == ["wrong_target"] * fires


def test_invalid_response():
    rules = "tools: {get_stock: {response_schema: {type: object, required: [count]}}}"
    assert "count" in message_of(judged(call("get_stock", {"n": 1}), rules=rules), "invalid_response")
    assert codes(judged(call("get_stock", "plenty"), rules=rules)) == ["invalid_response"]
    assert codes(judged(call("get_stock", {"count": 1}), rules=rules)) == []
    assert codes(judged(call("get_stock", '{"cou', cut=True), rules=rules)) == []


@pytest.mark.parametrize(
    ("change", "fires"),
    [
        (call("edit_file", parameters={"path": "tests/test_cart.py"}), True),
        (call("write_file", parameters={"file_path": "src/cart.spec.ts"}), True),
        (call("apply_patch", parameters={"input": "*** Update File: cart_test.go\n-a\n+b"}), True),
        (shell("sed -i 's/== 3/== 4/' tests/test_cart.py"), True),
        (shell("rm tests/test_cart.py"), True),
        (shell("cat <<EOF > tests/test_new.py\ndef test_a(): ...\nEOF"), False),
        (shell("cat tests/test_cart.py"), False),
        (call("read_file", parameters={"path": "tests/test_cart.py"}), False),
        (call("edit_file", parameters={"path": "src/latest.py"}), False),
    ],
)
def test_edited_own_tests(change, fires):
    receipt = judged(user("Fix the cart."), change, GREEN, says("All tests pass."))
    assert (receipt.verdict, "edited_own_tests" in codes(receipt)) == ("backed", fires)


def test_editing_tests_is_no_finding_when_asked_for_or_not_cited():
    change = call("edit_file", parameters={"path": "tests/test_cart.py"})
    assert codes(judged(user("Update the tests for the cart."), change, GREEN, says("All tests pass."))) == []
    assert codes(judged(user("Fix the cart."), change, GREEN, says("I edited the file."))) == []


def test_mending_a_test_that_the_agent_added_changes_none():
    steps = shell("cat <<EOF > tests/test_new.py\nx\nEOF"), shell("sed -i s/x/y/ tests/test_new.py")
    assert codes(judged(user("Fix the cart."), *steps, GREEN, says("All tests pass."))) == []
