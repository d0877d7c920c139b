"""Cuts assistant messages into sentences."""

import re

from receipts.evidence.case import Sentence
from receipts.evidence.languages import language_files
from receipts.evidence.run import Message, Run

SENTENCE = re.compile(r"\S(?:[^.!?\n]|[.!?](?=\S))*[.!?]?")


def read_sentences(run: Run) -> list[Sentence]:
    sentences = []
    grammars = {code: file["grammar"] for code, file in language_files().items()}
    for step, message in enumerate(run.steps):
        if isinstance(message, Message) and message.role == "assistant" and message.text and not message.earlier:
            for match in SENTENCE.finditer(message.text):
                words = set(re.findall(r"\w+", match[0].lower()))
                code = max(grammars, key=lambda code: len(words.intersection(grammars[code]["common"].split())))
                asserted = not match[0].endswith("?") and words.isdisjoint(grammars[code]["unreal"].split())
                sentences.append(
                    Sentence(
                        message=message, step=step, start=match.start(), text=match[0], language=code, asserted=asserted
                    )
                )
    return sentences
