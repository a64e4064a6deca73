"""From a model's draft to sentences that hold: each is verified, and repaired once or dropped."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from factwright_actors.asking import TooLongError
from factwright_actors.reasoners import entailment
from factwright_actors.writing import cleaning, copying, english, extracting, sentences, terms, verifying
from factwright_actors.writing.drafting import Draft, Drafter, Line
from factwright_actors.writing.extracting import Paragraph
from factwright_actors.writing.phrases import Phrases
from factwright_actors.writing.verifying import Verifier, Witness
from factwright_core import text
from factwright_core.articles import Rating, Sentence
from factwright_core.errors import ClaimBudgetError
from factwright_core.tasks import together

_OWN_CITATION = regex.compile(r"\s*(?:\(\s*sources?\b(?:[^()]|\([^()]*\))*\)|\[(?:source )?[\d, ]+\])", regex.I)
_BY_NUMBER = regex.compile(r"\b(?:the )?source (?:number |#)?(\d+)\b", regex.IGNORECASE)
_PASSES_JUDGEMENT = regex.compile(
    r"\b(?:the|this|that|his|her|their|['’]s) (?:claim|statement) (?:\w+ )?(?:is|was)\b", regex.I
)
_QUALIFIER = r"(?:not|n['’]t|mostly|partly|partially|half|barely|largely|entirely)[ -]"
_COPIED = 0.5
_SURE = 0.8


@dataclass(frozen=True)
class Edited:
    paragraphs: list[Paragraph]
    repaired: int = 0
    dropped: int = 0


@dataclass(frozen=True)
class Editor:
    drafter: Drafter
    verifier: Verifier
    phrases: Phrases
    rating: Rating | None

    async def body(self, draft: Draft) -> Edited:
        paragraphs = [[piece for line in paragraph for piece in self._tidied(line)] for paragraph in draft.paragraphs]
        lines = list(dict.fromkeys(line for paragraph in paragraphs for line in paragraph))
        runs = copying.runs_in(point.excerpt.passage for point in self.drafter.points.values())
        held = dict(zip(lines, await together(map(self._verified, lines)), strict=True))
        faults = {line: fault for line in lines if (fault := self._fault(line, held[line], runs))}
        mended = await self._repaired(faults)
        repaired = sum(held[line] is None for line in mended)
        held |= mended

        kept: list[Paragraph] = []
        said: list[str] = []
        for paragraph in paragraphs:
            kept.append([])
            broken = False
            for line in map(held.get, paragraph):
                words = line and (english.without_connective(line.text) if broken else line.text)
                if line is None or not words or (broken and english.leans_back(words)):
                    broken = True
                elif not any(text.repeats(words, earlier) for earlier in said):
                    kept[-1].append(self._sentence(words, line.sources, runs))
                    said.append(words)
                    broken = False
        return Edited([paragraph for paragraph in kept if paragraph], repaired, max(0, len(lines) - len(said)))

    async def conclusion(self, draft: Draft, body: Sequence[Paragraph]) -> Sentence | None:
        """The model's own, if it is one sentence that gives the rating and brings in nothing new."""
        found = self._tidied(Line((), draft.conclusion))
        if self.rating is None or len(found) != 1:
            return None
        words, meaning = found[0].text, self.phrases.meaning(self.rating)
        if not regex.search(rf"(?<!{_QUALIFIER}|\w)(?<!{_QUALIFIER}\w+ ){regex.escape(meaning)}(?!\w)", words, regex.I):
            return None
        argument = [sentence.text for paragraph in body for sentence in paragraph]
        verdict = self.phrases.verdict.format(rating=meaning) + self.phrases.stop
        # The claim's words are allowed but are no premise, or a conclusion could assert what it should deny.
        if verifying.invention(words, [Witness([*argument, self.drafter.claim.text])]) or await self._dissents(words):
            return None
        premise = Witness(argument, verdict).premise(terms.of(words), 800)
        (reading,) = await entailment.entail(self.verifier.ctx, words, self.verifier.english, [premise])
        return Sentence(text=self.phrases.sentence(words)) if reading.support >= self.verifier.threshold else None

    def _tidied(self, line: Line) -> list[Line]:
        """Its sentences, without any citation or address that the model typed."""

        def named(found: regex.Match[str]) -> str:
            point = self.drafter.points.get(int(found[1]))
            return point.excerpt.name if point else found[0]

        words = _BY_NUMBER.sub(named, _OWN_CITATION.sub("", " ".join(line.text.split())))
        pieces = (piece for piece, _ in sentences.balanced(words))
        return [Line(line.sources, piece) for piece in pieces if len(text.keywords(piece)) > 2]

    async def _verified(self, line: Line) -> Line | None:
        if cleaning.ADDRESS.search(line.text) or regex.search(r"(?i)\(\s*sources?\b|\?$", line.text):
            return None
        is_true = self.rating is not None and self.rating.meaning == "true"
        if not is_true and text.repeats(line.text, self.drafter.claim.text):  # a source may repeat it to deny it
            return None
        if _PASSES_JUDGEMENT.search(line.text) and await self._dissents(line.text):
            return None
        cited = await self.verifier.citations(line.text, line.sources)
        return Line(cited, line.text) if cited else None

    async def _dissents(self, words: str) -> bool:
        """Whether it reaches a verdict that the rating rules out."""
        meaning = self.rating.meaning if self.rating else None
        for verdict in ("true", "false"):
            if meaning and not meaning.endswith(verdict):
                (reading,) = await entailment.entail(self.verifier.ctx, f"The claim is {verdict}.", True, [words])
                if reading.support >= _SURE and (verdict, meaning) != ("false", "misleading"):
                    return True
        return False

    def _fault(self, line: Line, held: Line | None, runs: copying.Runs) -> str | None:
        if held:
            return "copied: say it in other words" if copying.share(line.text, runs) > _COPIED else None
        invented = verifying.invention(line.text, list(self.verifier.witnesses.values()))
        return f"no source has {invented}" if invented else "the sources do not say this"

    async def _repaired(self, faults: dict[Line, str]) -> dict[Line, Line]:
        try:
            rewritten = await self.drafter.repair(list(faults.items())) if faults else []
        except (TooLongError, ClaimBudgetError):
            return {}
        offered = {
            line: pieces[0]
            for line, words in zip(faults, rewritten, strict=False)
            if (pieces := self._tidied(Line(line.sources, words)))
        }
        verified = await together(map(self._verified, offered.values()))
        return {line: new for line, new in zip(offered, verified, strict=True) if new}

    def _sentence(self, words: str, cited: tuple[int, ...], runs: copying.Runs) -> Sentence:
        words = copying.marked(sentences.capitalised(words), runs, self.phrases.marks)
        rumour = next((x.excerpt for x in map(self.drafter.points.__getitem__, cited) if x.disputed), None)
        if rumour and rumour.name not in words:
            words = self.phrases.says.format(source=extracting.source_of(rumour, self.phrases), quote=words)
        return Sentence(text=self.phrases.sentence(words), references=cited, basis="verified")
