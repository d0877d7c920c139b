"""Cuts assistant messages into sentences, and tells the agent's own assertions from everything else."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from msgspec import Struct

from receipts.evidence.case import Sentence
from receipts.evidence.languages.lexicon import NOTHING, Language, Word, language_of, languages, tokens_of
from receipts.evidence.run import Message, Run

CLAUSE_MARKS = frozenset(",;:()—–-|")
UNREAL = frozenset({"modal", "condition", "doubt"})

_LINE = re.compile(r"[^\n]+")
_ESCAPED_LINE = re.compile(r"(?:[^\\]++|\\[^n])++")
_BULLET = re.compile(r"\s*+(?:(?:[-*•+✅✔✓☑]\ufe0f?|\d{1,3}[.)])\s++(?:\[[xX]\] )?)?")
_JSON_VALUE = re.compile(r'"(\w{1,40})"\s{0,5}:\s{0,5}"((?:[^"\\]++|\\.)*+)')
_JSON_LINE = re.compile(r'\s*+[{\[]*+\s*+"\w{1,40}"\s*:')
_ANSWER_KEYS = re.compile(
    r"message|response|answer|text|reply|summary|notes?|content|result|output|description|status|action_input"
)
_QUOTED = re.compile(
    r"""\\"(?:[^"\\]++|\\[^"])*+\\"|"[^"]*+"|“[^“”]*+”|«[^«»]*+»|`[^`]*+`|‘[^‘’]*+’"""
    r"""|(?<!\w)'(?:[^']++|(?<=\w)'(?=\w))*+'"""
)
_QUOTE_MARK = re.compile(r"""["“«`‘'](?<!\w')""")
_SENTENCE = re.compile(
    r"\S(?:[^.!?]++|[.!?](?![*_]{0,3}(?:\s|$))|(?<=\b[A-Z])\.(?= [A-Z]\.)|(?<=\b[DMS]r)\.|(?<![a-z]{4})\.(?= [a-z]))*+"
    r"(?:[.!?][*_]{0,3})?"
)
_THOUGHTS = re.compile(r"</?(?:think|thinking|reasoning|scratchpad|function-thoughts)>")
_FILLER = "\x01"


class Piece(Struct):
    """A line of a message, or a text inside a line of JSON."""

    start: int
    text: str
    spoken: bool
    listed: bool
    after_blank: bool


def read_sentences(run: Run) -> list[Sentence]:
    sentences: list[Sentence] = []
    language = None
    for step, message in enumerate(run.steps):
        if isinstance(message, Message) and message.role == "assistant" and message.text and not message.earlier:
            found = sentences_of(message, step, language)
            language = languages()[found[0].language] if found else language
            sentences += found
    return sentences


def sentences_of(message: Message, step: int, fallback: Language | None = None) -> list[Sentence]:
    pieces = [(piece, _cut(piece.text)) for piece in _pieces(message.text or "")]
    language = language_of(chain(*[cut[2] for _, cuts in pieces for cut in cuts]), fallback)
    sentences: list[Sentence] = []
    lead: Sentence | None = None
    quoting = drafting = False
    for piece, cuts in pieces:
        opens_block = bool(sentences) and sentences[-1] is lead
        if not opens_block and not piece.listed and (piece.after_blank or not quoting):
            lead, quoting = None, False
        for place, (start, end, tokens) in enumerate(cuts):
            terms, tags = _looked_up(tokens, language)
            drafting = drafting or (place == 0 and _opens_letter(terms))
            planned = lead is not None and piece.listed and _introduces_plans(lead)
            spoken = piece.spoken and not (quoting or drafting or planned)
            text = piece.text[start:end]
            sentences.append(
                Sentence(
                    message=message,
                    step=step,
                    start=piece.start + start,
                    text=text,
                    language=language.code,
                    asserted=spoken and _is_asserted(terms, tags),
                    words=tokens,
                    terms=terms,
                    tags=tags,
                    spoken=spoken,
                    listed=piece.listed,
                    lead=lead if piece.listed else None,
                )
            )
        if cuts and not quoting and _is_lead(sentences[-1], lead):
            lead = sentences[-1]
            drafting = drafting or ("draft" in lead.tags and "plan" not in lead.tags and not piece.listed)
            quoting = _introduces_quotation(lead)
    return sentences


def _looked_up(tokens: list[str], language: Language) -> tuple[list[Word], frozenset[str]]:
    terms = language.book.read(tokens)
    tags = NOTHING.union(*{term.tags for term in terms})
    if "month" in tags:
        for place, (term, after) in enumerate(pairwise(terms)):
            if "month" in term.tags and after.text[0].isdigit():
                terms[place] = Word(term.text)  # "May 9" hedges nothing
        tags = NOTHING.union(*{term.tags for term in terms})
    return terms, tags


def _pieces(text: str) -> Iterator[Piece]:
    fenced = thinking = False
    previous_end = 0
    for line in _LINE.finditer(text):
        start, content = line.start(), line[0].rstrip()
        bare = content.lstrip()
        if not bare:
            continue
        after_blank, previous_end = start - previous_end > 1, line.end()
        if "<" in bare and (marks := list(_THOUGHTS.finditer(content))):
            thinking = marks[-1][0][1] != "/"
            start, content = start + marks[-1].end(), content[marks[-1].end() :]
        if bare.startswith("```"):
            fenced ^= bare.count("```") == 1
        elif bare[0] in '{["' and _JSON_LINE.match(content):
            if not thinking:
                yield from _json_pieces(content, start)
        elif not fenced and content:
            bullet = _BULLET.match(content)
            skip = bullet.end() if bullet else 0
            spoken = not thinking and bare[0] != ">" and not content.startswith("[ ]", skip)
            yield Piece(start + skip, content[skip:], spoken, bool(content[:skip].strip()), after_blank)


def _json_pieces(line: str, start: int) -> Iterator[Piece]:
    """Some agents answer in JSON, with the prose under a key."""
    for value in _JSON_VALUE.finditer(line):
        if _ANSWER_KEYS.fullmatch(value[1]):
            for part in _ESCAPED_LINE.finditer(value[2]):
                escaped = part.start() > 0 and part[0][0] == "n"
                bullet = _BULLET.match(part[0], escaped)
                skip = bullet.end() if bullet else 0
                listed = value[1] == "status" or bool(part[0][escaped:skip].strip())
                yield Piece(start + value.start(2) + part.start() + skip, part[0][skip:], True, listed, False)


def _cut(line: str) -> list[tuple[int, int, list[str]]]:
    """Quotations are blanked first, so that their full stops end no sentence and their verbs claim nothing."""
    masked = _QUOTED.sub(_blank, line) if _QUOTE_MARK.search(line) else line
    return [
        (match.start(), match.start() + len(match[0].rstrip()), tokens)
        for match in _SENTENCE.finditer(masked)
        if (tokens := tokens_of(match[0]))
    ]


def _blank(quoted: re.Match[str]) -> str:
    text = quoted[0]
    ends_sentence = len(text) > 3 and text[-2] in ".!" and quoted.string[quoted.end() : quoted.end() + 2][1:].isupper()
    return '"' + _FILLER * (len(text) - 2) + ("." if ends_sentence else _FILLER)


def _is_asserted(terms: list[Word], tags: frozenset[str]) -> bool:
    if terms[-1].text == "?":
        return False
    if "pending" in terms[0].tags:
        return False
    if UNREAL.isdisjoint(tags):
        return True
    for place, term in enumerate(terms):
        if not UNREAL.isdisjoint(term.tags):
            return False
        if place >= 3 and (term.text in CLAUSE_MARKS or "contrast" in term.tags):
            break
    return True


def _is_lead(sentence: Sentence, lead: Sentence | None) -> bool:
    if sentence.listed and lead is not None:
        return False
    heading = sentence.text.startswith(("#", "**")) or "plan" in sentence.tags or "modal" in sentence.tags
    return sentence.words[-1] == ":" or (heading and len(sentence.words) < 8 and sentence.text[-1] not in ".!")


def _introduces_plans(lead: Sentence) -> bool:
    planned = "plan" in lead.tags and not _reports_completion(lead)
    recaps = "what" in lead.terms[0].tags and not lead.tags.isdisjoint(("own", "participle"))  # "What I did"
    return planned or not lead.tags.isdisjoint(UNREAL) or ("pending" in lead.terms[0].tags and not recaps)


def _introduces_quotation(lead: Sentence) -> bool:
    """As in "The email says:" and "I sent the following message:"."""
    last = lead.terms[-4:]
    if any("hearsay" in term.tags for term in last):
        return not any("hearsay" in term.tags and "look" in term.acts for term in last)
    return any("message" in term.things for term in last) and not _reports_completion(lead)


def _reports_completion(lead: Sentence) -> bool:
    """As in "I completed the plan:"."""
    return any(("do" in term.acts and "own" in term.tags) or "succeeded" in term.tags for term in lead.terms)


def _opens_letter(terms: list[Word]) -> bool:
    return "letter" in terms[0].tags and len(terms) > 1 and (terms[1].text == ":" or terms[-1].text in ",:")
