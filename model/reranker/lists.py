"""Has the first pass convert clauses, and keeps the lists that there is something to learn from."""

import random
from dataclasses import dataclass

import yinzi
from clauses import Clause
from network import ROW_SLOTS
from slots import Question, Vocabulary, align, ask

MAX_RIVALS = 16
RIVAL_MARGIN = 3.5

CONTEXT_TOKENS = (6, 26)
# A list with no right rival still teaches, if its best has at most this many mistakes.
MAX_MISTAKES = 2


@dataclass
class Lesson:
    question: Question
    scores: list[float]
    # Which rivals have the fewest mistakes.
    is_best: list[bool]
    length: int
    has_context: bool


def first_pass(model: yinzi.Model | None = None) -> yinzi.Composer:
    """Lists only conversions. Symbols and shortcuts have no scores to compare."""
    return yinzi.Composer(
        model, sentences=MAX_RIVALS, emoji=False, dates=False, numbers=False, components=False
    )


def _chance_to_keep(scores: list[float]) -> float:
    """Easy lists are mostly skipped. That must not depend on the answer, or it would bias."""
    doubt = 1 - 1 / sum(10 ** (score - scores[0]) for score in scores)
    return 0.06 + 3.5 * doubt


def _lesson(
    vocabulary: Vocabulary, clause: Clause, rivals: list[tuple[str, float]], rng: random.Random
) -> Lesson | None:
    scores = [score for _, score in rivals]
    if len(rivals) < 2 or rng.random() > _chance_to_keep(scores):
        return None
    right = vocabulary.choices(clause.text)
    mistakes = []
    for text, _ in rivals:
        pairs = zip(right, align(right, vocabulary.choices(text)), strict=True)
        wrong = sum(ours != theirs for ours, theirs in pairs)
        mistakes.append(max(wrong, int(text.lower() != clause.text.lower())))
    fewest = min(mistakes)
    if fewest > min(MAX_MISTAKES, len(right) // 4) or fewest == max(mistakes):
        return None
    context = [token for token, _ in vocabulary.choices(clause.context)]
    question = ask(vocabulary, context[-rng.randint(*CONTEXT_TOKENS) :], rivals)
    if len(question.slots) > ROW_SLOTS:
        return None
    is_best = [count == fewest for count in mistakes]
    length = len(vocabulary.choices(rivals[0][0]))
    return Lesson(question, [s - scores[0] for s in scores], is_best, length, bool(context))


def lessons(
    model: yinzi.Model, vocabulary: Vocabulary, clauses: list[Clause], rng: random.Random
) -> list[Lesson]:
    composer, found = first_pass(model), []
    for clause in clauses:
        if not (clause.keys.isascii() and clause.keys):
            continue
        composer.clear()
        composer.context = clause.context
        composer.type(clause.keys)
        candidates = composer.candidates(MAX_RIVALS)
        best = candidates[0]
        rivals = [
            (it.text, it.score)
            for it in candidates
            if it.key_end == best.key_end and 0 <= best.score - it.score <= RIVAL_MARGIN
        ]
        found.append(_lesson(vocabulary, clause, rivals, rng))
    return [lesson for lesson in found if lesson]
