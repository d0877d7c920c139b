"""Reads a project's rules, the YAML that docs/rules.md describes."""

import difflib
import re
from collections.abc import Sequence

import msgspec
import yaml

from receipts.evidence.policy import ClaimRule, FailureRule, Policy, StepRange, StepRanges, ToolRule
from receipts.evidence.run import Json
from receipts.evidence.schemas import schema_mistake

LONGEST_RULES = 1_000_000  # characters
_DEEPEST = 60
_MOST_VALUES = 100_000  # with aliases written out
_RULE_TYPES = (Policy, ClaimRule, FailureRule, StepRange, StepRanges, ToolRule)
_KEYS = sorted({key for rule in _RULE_TYPES for key in rule.__struct_fields__} - {"calibrated_steps"})
_TYPE_WORDS = {
    "object": "a mapping",
    "array": "a list",
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "null": "nothing",
}

Place = tuple[str | int, ...]


class RulesError(ValueError):
    """A mistake in the rules. Its text starts with the line and the place."""

    def __init__(self, reason: str, line: int = 1, place: Sequence[str | int] = ()) -> None:
        self.reason, self.line = reason, line
        self.place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in place).lstrip(".")
        super().__init__(f"line {line}, {self.place}: {reason}" if place else f"line {line}: {reason}")


def read_rules(text: str) -> Policy:
    """The policy that `text` describes; the default one for an empty text."""
    if len(text) > LONGEST_RULES:
        raise RulesError(f"the rules are longer than {LONGEST_RULES:,} characters")
    document = _Document(text)
    if not isinstance(document.data, dict):
        raise RulesError("the rules must be a mapping, with keys such as `tools:` and `claims:`")
    if "calibrated_steps" in document.data:
        raise document.error(("calibrated_steps",), "the server fills this; set limits by hand under `steps`")
    try:
        policy = msgspec.convert(document.data, Policy)
    except msgspec.ValidationError as error:
        raise _placed(document, str(error)) from None
    for name, rule in policy.tools.items():
        if rule.response_schema and (mistake := schema_mistake(rule.response_schema)):
            hint = " A $ref may only point inside the schema." if "$ref" in repr(rule.response_schema) else ""
            raise document.error(("tools", name, "response_schema"), f"not a usable JSON Schema: {mistake}{hint}")
    for index, claim in enumerate(policy.claims):
        if not claim.phrase.strip():
            raise document.error(("claims", index, "phrase"), "the phrase is blank")
    return policy


class _Document:
    """The YAML as JSON data, with the line of each place in it."""

    def __init__(self, text: str) -> None:
        self.lines: dict[Place, int] = {}
        try:
            self._loader = yaml.SafeLoader(text)
            root = self._loader.get_single_node()
            self.data: Json = {} if root is None or root.value == "" else self._read(root, ())
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = "; indent with spaces" if "'\\t'" in str(error.problem) else ""
            hint += "; put quotes around a name that starts with *" if "alias" in str(error) else ""
            raise RulesError(f"not valid YAML: {error.problem}{hint}", line) from None
        except yaml.reader.ReaderError as error:
            raise RulesError("a control character is not allowed", text.count("\n", 0, error.position) + 1) from None
        except RecursionError:
            raise RulesError("the rules are nested too deeply") from None

    def error(self, place: Place, reason: str) -> RulesError:
        line = next((self.lines[place[:end]] for end in range(len(place), 0, -1) if place[:end] in self.lines), 1)
        return RulesError(reason, line, place)

    def _read(self, node: yaml.Node, place: Place) -> Json:
        self.lines.setdefault(place, node.start_mark.line + 1)
        if len(place) > _DEEPEST or len(self.lines) > _MOST_VALUES:
            raise self.error(place[:2], "the rules are nested too deeply, or their aliases repeat too much")
        if isinstance(node, yaml.SequenceNode):
            return [self._read(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if node.tag.endswith(":null"):
            return None
        if node.tag.endswith((":int", ":float", ":bool")) and not re.match(r"0\d|.*:|.*(?i:inf|nan)", node.value):
            try:
                return self._loader.construct_object(node)
            except (ValueError, LookupError):
                raise self.error(place, "the value does not fit its tag, or is too long") from None
        return node.value.encode(errors="replace").decode()

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Json]:
        merged: dict[str, Json] = {}
        mapping: dict[str, Json] = {}
        seen = set()
        for key_node, value_node in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, yaml.ScalarNode):
                raise RulesError("a key must be text", line, place)
            key = key_node.value.encode(errors="replace").decode()
            if key in seen:
                raise RulesError("this key is given twice", line, (*place, key))
            seen.add(key)
            self.lines[*place, key] = line
            value = self._read(value_node, (*place, key))
            if key == "<<" and isinstance(value, dict):
                merged = value
            elif value is not None or key in ("equals", "unless") or "response_schema" in place:
                mapping[key] = value  # a key with nothing under it, as when its entries are commented out, is absent
        return merged | mapping


def _placed(document: _Document, message: str) -> RulesError:
    reason, _, path = message.partition(" - at `$")
    place: Place = ()
    data = document.data
    for key, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        step = key or (_first_bad_key(place, data, message) if index == "..." else int(index))
        place, data = (*place, step), data[step]
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", reason, re.DOTALL):
        close = [key for key in difflib.get_close_matches(unknown[1], _KEYS, 1) if key != unknown[1]]
        hint = f"; did you mean `{close[0]}`?" if close else ""
        known = "this key belongs elsewhere; check its indentation" if unknown[1] in _KEYS else f"unknown key{hint}"
        return document.error((*place, unknown[1]), known)
    reason = re.sub(r"Object missing required field (`\w+`)", r"\1 is missing", reason)
    reason = re.sub(r"`((?:object|array|str|int|float|bool|null)(?: \| \w+)*)`", _in_words, reason)
    return document.error(place, reason[0].lower() + reason[1:])


def _in_words(types: re.Match[str]) -> str:
    names = types[1].split(" | ")
    return " or ".join(_TYPE_WORDS[name] for name in names if name != "null" or len(names) == 1)


def _first_bad_key(place: Place, mapping: dict[str, Json], message: str) -> str:
    """msgspec writes `[...]` for a key of a mapping, so each entry is tried alone."""
    for key, value in mapping.items():
        alone = {key: value}
        for parent in reversed(place):
            alone = {str(parent): alone}
        try:
            msgspec.convert(alone, Policy)
        except msgspec.ValidationError:
            return key
    raise RulesError(message)
