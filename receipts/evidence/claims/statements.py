"""Finds what a sentence says was done, and what a request asks for."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from receipts.evidence.acts import CARRIERS, EMPTY_VERBS, READS, narrowed, union
from receipts.evidence.case import Sentence
from receipts.evidence.languages.lexicon import NOTHING, Language, Word, languages, unaccented
from receipts.evidence.sentences import CLAUSE_MARKS

# own: "I sent it". passive: "It has been sent". state: "It was sent" or "It is booked", which may be old news.
Voice = Literal["own", "passive", "state"]

_FINISHED = frozenset({"own", "own_or_present", "participle", "third", "managed", "succeeded", "departed"})
_SKIPPED = frozenset({"adverb", "success", "negation", "now"})
_AUXILIARIES = frozenset({"been", "was", "is", "have", "own_have", "modal"})
_HIDES_THE_REST = frozenset({"condition", "doubt", "hearsay"})
_MADE = frozenset({"task", "event", "file", "chart", "page", "channel", "code"})
_REACH = 30  # terms that a subject or an object may span
_EDGE = Word("")


class Statement(Struct, kw_only=True):
    sentence: Sentence
    verb: str
    acts: frozenset[str]
    voice: Voice
    core: list[Word]  # the thing acted on
    around: list[Word]  # that, and the rest of the clause
    denied: bool = False
    stressed: bool = False  # "successfully", "now"
    earlier: bool = False  # "already", "last week"

    @property
    def things(self) -> frozenset[str]:
        return union(word.things for word in self.around)

    @property
    def head(self) -> frozenset[str]:
        """What kind of thing is acted on: an order summary is a summary."""
        nouns = [word for word in self.core if word.things]
        return nouns[-1 if languages()[self.sentence.language].noun_last else 0].things if nouns else NOTHING


def statements_in(sentence: Sentence) -> list[Statement]:
    """Completed acts, and denials of them, outside conditions, doubts and reported speech."""
    language = languages()[sentence.language]
    terms = _with_clitics_dropped(sentence, language)
    if not sentence.spoken or (terms is sentence.terms and _FINISHED.isdisjoint(sentence.tags)):
        return []
    terms = _without_question(terms)
    found: list[Statement] = []
    start, hidden, pending = 0, False, False
    for place, term in enumerate(terms):
        tags = term.tags
        if term.text in CLAUSE_MARKS or "contrast" in tags:
            pending = pending and "modal" in sentence.tags and term.text == "," and not _opens_main_clause(terms, place)
            hidden = hidden and term.text != ";" and "contrast" not in tags
            if term.text not in "()" and not _inside_subject(terms, start, place):
                start = place + 1
            continue
        if not tags:
            continue
        if not _FINISHED.isdisjoint(tags) and not hidden and not pending:
            previous = found[-1] if found else None
            if statement := _statement_at(sentence, terms, max(start, place - _REACH), place, previous, language):
                found.append(statement)
        hidden = hidden or not _HIDES_THE_REST.isdisjoint(tags)
        pending = pending or ("pending" in tags and not _introduces_report(terms, place))
    return [statement for statement in found if statement.acts]


def requests_in(sentence: Sentence) -> Iterator[Statement]:
    """The verbs that stand where an order stands: first, after "please", after "and"."""
    language = languages()[sentence.language]
    terms = [_as_order(term, language) for term in sentence.terms]
    for place, term in enumerate(terms):
        before = terms[place - 1] if place else _EDGE
        opens = not before.text or before.text in CLAUSE_MARKS or before.tags & {"request", "and", "adverb", "assent"}
        if opens and "plain" in term.tags and _at(terms, place + 1).tags.isdisjoint(_AUXILIARIES):
            after = _until_next_clause(terms, place + 1)
            core = _core(after)
            if acts := _acts(term, core, language):
                yield Statement(sentence=sentence, verb=term.text, acts=acts, voice="own", core=core, around=[term, *after])


def _as_order(term: Word, language: Language) -> Word:
    """ "Envíalo" and "salve-o" are orders with a pronoun attached."""
    if term.tags or (term.text.isascii() and "-" not in term.text):
        return term
    words = language.book.words
    return (
        words.get(unaccented(term.text)) or (language.subject_optional and words.get(term.text.split("-")[0])) or term
    )


def _with_clitics_dropped(sentence: Sentence, language: Language) -> list[Word]:
    if not language.subject_optional or "-" not in sentence.text:
        return sentence.terms
    words = language.book.words
    return [term if term.tags or term.things else words.get(term.text.split("-")[0], term) for term in sentence.terms]


def _at(terms: list[Word], place: int) -> Word:
    return terms[place] if 0 <= place < len(terms) else _EDGE


def _without_question(terms: list[Word]) -> list[Word]:
    """ "I've cancelled it, anything else?" still claims its first clause."""
    if terms[-1].text != "?":
        return terms
    if "question" in terms[0].tags or "modal" in terms[0].tags:
        return []
    opening = next((place for place, term in enumerate(terms) if term.text == "¿"), None)
    marks = [place for place, term in enumerate(terms) if term.text in ",;—–-"]
    return terms[: opening if opening is not None else marks[-1] if marks else 0]


def _inside_subject(terms: list[Word], start: int, place: int) -> bool:
    """The commas of "The meeting on May 5, 2024, has been moved" end no clause."""
    after = _at(terms, place + 1)
    return terms[place].text == "," and (after.text[:1].isdigit() or not after.tags.isdisjoint(("have", "was", "is")))


def _opens_main_clause(terms: list[Word], place: int) -> bool:
    return "self" in _at(terms, place + 1).tags or "own_have" in _at(terms, place + 1).tags


def _introduces_report(terms: list[Word], place: int) -> bool:
    """ "Here is what I did" hides nothing."""
    return terms[place].text in ("what", "o que", "lo que") and _at(terms, place - 1).text != ""


def _statement_at(
    sentence: Sentence, terms: list[Word], start: int, place: int, previous: Statement | None, language: Language
) -> Statement | None:
    verb = terms[place]
    first = place  # of the verb with its auxiliaries and adverbs
    while first > start and not terms[first - 1].tags.isdisjoint(_SKIPPED | _AUXILIARIES):
        first -= 1
    helpers = union(term.tags for term in terms[first:place])
    subject = terms[start:first]
    before = subject[-1] if subject else _EDGE
    if "modal" in helpers or before.text == "to":
        return None
    if "managed" in verb.tags:
        place += 1 + ("adverb" in _at(terms, place + 1).tags)
        verb = _as_order(_at(terms, place), language)
        if "plain" not in verb.tags or not (
            language.subject_optional or "self" in before.tags or "own_have" in helpers
        ):
            return None
        helpers |= {"own_have"}
    elif not verb.acts:
        return _outcome(sentence, verb, subject, helpers, _at(terms, place + 1), language)
    after = _until_next_clause(terms, place + 1)
    following = union(term.tags for term in after)
    stressed = "success" in helpers | following or "now" in helpers
    denied = "negation" in helpers or bool(after and "none" in after[0].tags and not language.subject_optional)
    voice = _voice(verb, before, helpers, language)
    passive = voice != "own"
    if voice is None and previous and "and" in before.tags and _continues(previous, verb, terms, first, after):
        voice, passive = previous.voice, previous.voice != "own"
        subject, denied = previous.core, denied or (previous.denied and passive)
    elif voice is None and previous and not subject and previous.voice == "own" and _takes_object(after, verb):
        voice, passive = "own", False
    elif voice is None and helpers.isdisjoint(_AUXILIARIES):
        voice = _headline_voice(sentence, terms, subject, place, after, stressed)
        passive = bool(subject) or not after
    if voice is None:
        return None
    if passive:
        subject = _last_subject(subject)
        denied = denied or any("none" in term.tags for term in subject[:2])
        if "relative" in before.tags or (after and "by" in after[0].tags):
            voice = "state"
        elif voice == "state" and stressed:
            voice = "passive"
    core = _core(subject if passive and subject and "reflexive" not in before.tags else after)
    if passive and "reflexive" in before.tags and not core:
        core = _core(subject[:-1])
    acts = _acts(verb, core, language)
    if "confirm" in verb.acts:
        voice, acts = "state", acts if passive else NOTHING
    return Statement(
        sentence=sentence,
        verb=verb.text,
        acts=narrowed(acts, union(word.things for word in subject + after)),
        voice=voice,
        core=core,
        around=[*subject, verb, *after] if passive else [verb, *after],
        denied=denied or bool(after and language.subject_optional and "none" in after[0].tags),
        stressed=stressed,
        earlier="earlier" in helpers | following,
    )


def _voice(verb: Word, before: Word, helpers: frozenset[str], language: Language) -> Voice | None:
    if "participle" in verb.tags:
        if "been" in helpers:
            return None if "self" in before.tags or "own_have" in helpers else "passive"
        if "was" in helpers or "is" in helpers:
            return None if "self" in before.tags else "state"
        if "have" in helpers and ("self" in before.tags or not (before.text or language.subject_optional)):
            return "own"
    if "own_have" in helpers and not verb.tags.isdisjoint(("participle", "plain")):
        return "own"
    if "third" in verb.tags and "reflexive" in before.tags:
        return "passive"
    if "own" in verb.tags and (language.subject_optional or "self" in before.tags):
        # "I set" and "I read" may be a habit.
        return "state" if "plain" in verb.tags and verb.acts & READS else "own"
    return "state" if "own_or_present" in verb.tags else None


def _continues(previous: Statement, verb: Word, terms: list[Word], first: int, after: list[Word]) -> bool:
    """ "...and saved it" shares the subject; "the pending and delivered orders" and "I'll check and reset" do not."""
    if verb.tags.isdisjoint(("participle", "own")):
        return False
    between = terms[max(first - _REACH, 0) : first]
    since = next((place for place in reversed(range(len(between))) if between[place].text == previous.verb), -1)
    if since < 0 or any(not term.tags.isdisjoint(_AUXILIARIES | {"relative", "contrast"}) for term in between[since + 1 :]):
        return False
    if "plain" in verb.tags and any(term.text == "to" and _at(between, at + 1).acts for at, term in enumerate(between)):
        return False
    return not (after and after[0].things and after[0].text.endswith("s") and not _at(terms, first - 2).things)


def _takes_object(after: list[Word], verb: Word) -> bool:
    if not after or verb.tags.isdisjoint(("participle", "own")) or "plain" in verb.tags:
        return False
    return "determiner" in after[0].tags or after[0].text == '"' or not after[0].text.isalpha()


def _headline_voice(
    sentence: Sentence, terms: list[Word], subject: list[Word], place: int, after: list[Word], stressed: bool
) -> Voice | None:
    """Reports without a subject or an auxiliary: "Sent the email", "Meeting booked for 3"."""
    verb, mark = terms[place], _at(terms, place + 1 + len(after)).text
    if verb.tags.isdisjoint(("participle", "own")) or any(not word.tags.isdisjoint(_AUXILIARIES) for word in after):
        return None
    if ("plain" in verb.tags and not (stressed and subject)) or verb.acts <= {"light", "confirm"}:
        return None
    if any(word.tags & {"modal", "self"} for word in terms[max(place - _REACH, 0) : place]):
        return None
    if not subject:
        opener = _at(terms, place - 1)
        led = sentence.lead is not None and not sentence.lead.tags.isdisjoint(("own_have", "self"))
        labelled = opener.text in (":", "(", "|", ",") and "done" not in _at(terms, place - 2).tags and place > 2
        if (mark == ":" and len(after) < 3 and not stressed) or (labelled and not _takes_object(after, verb)):
            return None
        if stressed or (after and (led or "determiner" in after[0].tags)):
            return "own"
        return None if sentence.words[-1] == ":" else "state"
    if len(subject) > 8 or subject[0].tags & {"relative", "preposition", "inability", "attempt"}:
        return None
    if any(word.tags & {"attempt", "inability", "own", "third"} and "plain" not in word.tags for word in subject[:-1]):
        return None
    if after and after[0].tags.isdisjoint(("preposition", "success", "adverb", "and")):
        return None
    if not any(word.things or word.names for word in subject) and not stressed:
        return None
    if stressed:
        return "passive"
    return None if mark == ":" or any(word.tags & _AUXILIARIES for word in subject) else "state"


def _outcome(
    sentence: Sentence, verb: Word, subject: list[Word], helpers: frozenset[str], following: Word, language: Language
) -> Statement | None:
    """ "The payment went through", "the email is on its way"."""
    if verb.tags.isdisjoint(("succeeded", "departed")) or (following.text.isalpha() and not following.tags):
        return None
    core = _core(_last_subject(subject))
    acts = _named_acts(core, language) - READS - {"test", "order"}
    if "departed" in verb.tags:
        acts &= {"send", "pay", "refund"}
    return Statement(
        sentence=sentence,
        verb=verb.text,
        acts=acts,
        voice="passive",
        core=core,
        around=subject,
        denied="negation" in helpers or any("none" in word.tags for word in subject[:2]),
    )


def _last_subject(terms: list[Word]) -> list[Word]:
    """Of "the order is cancelled and a refund", the refund."""
    finite = max((place for place, term in enumerate(terms) if term.tags & (_AUXILIARIES | {"self"})), default=None)
    if finite is None:
        return terms
    joint = max((place for place, term in enumerate(terms) if term.tags & {"and", "relative"}), default=-1)
    return terms[joint + 1 :] if finite < joint < len(terms) - 1 else terms[finite + 1 :]


def _until_next_clause(terms: list[Word], start: int) -> list[Word]:
    found = terms[start : start + _REACH]
    for place, term in enumerate(found):
        if term.text in ",;:—–-|" or "contrast" in term.tags:
            return found[:place]
        if "and" in term.tags:
            ahead = found[place + 1 : place + 6]
            verb = next((word for word in ahead if "adverb" not in word.tags), _EDGE)
            if (verb.acts and not (verb.things and "plain" in verb.tags)) or any(word.tags & (_AUXILIARIES | {"self"}) for word in ahead):
                return found[:place]
    return found


def _core(phrase: list[Word]) -> list[Word]:
    """A noun phrase without what hangs on it: "a refund" of "a refund of $5 to your card"."""
    start = next((place for place, word in enumerate(phrase) if word.tags.isdisjoint(_SKIPPED)), 0)
    for place in range(start, len(phrase)):
        tags = phrase[place].tags
        if "determiner" not in tags and ("preposition" in tags or "relative" in tags or phrase[place].text == "("):
            return phrase[start:place]
    return phrase[start:]


def _acts(verb: Word, core: list[Word], language: Language) -> frozenset[str]:
    acts = verb.acts - {"inert"}
    if acts.isdisjoint(CARRIERS):
        return acts
    named = _named_acts(core, language)
    if not acts.isdisjoint(("add", "send")) and any(word.text[:1].isdigit() and word.text[-3:-2] in (".", ",") for word in core[-1:]):
        named |= {"pay", "refund"}  # an amount
    if acts <= EMPTY_VERBS | {"run"} and named:
        return named | (acts & {"run"} if "test" not in named else NOTHING)
    if acts == {"make"} and any(word.things & _MADE for word in core):
        return frozenset({"create"})
    if acts <= {"make", "light", "confirm"}:
        return NOTHING
    return (acts | named & {"pay", "refund", "capture", "save", "schedule", "commit", "return", "deploy"}) - {"light", "make"}


def _named_acts(core: list[Word], language: Language) -> frozenset[str]:
    nouns = [word for word in core if word.text.replace(" ", "").replace("-", "").isalpha()]
    nouns = [word for word in nouns if word.tags.isdisjoint(("wrapper", "determiner", "adverb", "reflexive"))]
    if language.noun_last:
        return nouns[-1].names if nouns and nouns[-1].names else _before_name(nouns)
    return next((word.names for word in nouns[:2] if word.names), NOTHING)


def _before_name(nouns: list[Word]) -> frozenset[str]:
    """ "Payment link" and "refund policy" are no payment and no refund, but "refund and return" are both."""
    return union(word.names for word, after in zip(nouns, nouns[1:], strict=False) if "and" in after.tags)
