"""Acts that a message shows as done without a past tense: a ticked row, or a thing handed over."""

import re

from receipts.evidence.acts import EFFECTS, union
from receipts.evidence.case import Sentence
from receipts.evidence.claims.phrases import acts_of, core_of, until_next_clause
from receipts.evidence.claims.statement import Statement
from receipts.evidence.languages.lexicon import languages, tokens_of

_DRAWN = re.compile(r"```|[|█▇■#*]|:\s*\n\s*+[^!\s]")  # a chart made of text, in the answer itself
_TICKS = frozenset("✅✔✓☑")


def displayed(sentence: Sentence) -> Statement | None:
    if "presents" in sentence.tags:
        return _presented(sentence)
    return _ticked_row(sentence) if sentence.words[0] == "|" else None


def _ticked_row(sentence: Sentence) -> Statement | None:
    """ "| Freeze card | ✅ Done |"."""
    language = languages()[sentence.language]
    task, *cells = sentence.text[:500].strip("| ").split("|")
    terms, status = language.book.read(tokens_of(task)), language.book.read(tokens_of(cells[-1] if cells else ""))
    is_done = all("done" in word.tags for word in status) if status else bool(cells and _TICKS.intersection(cells[-1]))
    if not (is_done and terms and "plain" in terms[0].tags):
        return None
    core = core_of(terms[1:])
    acts = acts_of(terms[0], core, language) & EFFECTS
    if not acts:
        return None
    return Statement(sentence=sentence, verb=terms[0].text, acts=acts, voice="state", core=core, around=terms)


def _presented(sentence: Sentence) -> Statement | None:
    """ "Here is the screenshot" says that one was taken, and "Here is the chart" that one was made."""
    terms = sentence.terms
    place = next(place for place, term in enumerate(terms) if "presents" in term.tags)
    core = core_of(until_next_clause(terms, place + 1))[:3]
    things = union(word.things for word in core)
    if not sentence.asserted or "hearsay" in sentence.tags or things.isdisjoint(("screenshot", "chart")):
        return None
    is_chart = "screenshot" not in things
    if is_chart and _DRAWN.search((sentence.message.text or "")[sentence.start : sentence.start + 1000]):
        return None
    return Statement(
        sentence=sentence,
        verb=terms[place].text,
        verb_tags=terms[place].tags,
        acts=frozenset({"create" if is_chart else "capture"}),
        voice="state" if is_chart else "own",
        core=core,
        around=core,
    )
