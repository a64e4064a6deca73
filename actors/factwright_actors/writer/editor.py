"""From a model's draft to sentences that hold: each is verified, and repaired once or dropped."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from factwright_actors.common import entailment
from factwright_actors.common.fitting import RefusedError, TooLongError
from factwright_actors.writer import copied_words, english, local, page_text, sentences, terms, verifier
from factwright_actors.writer.llm import LONGEST, Draft, Drafter, Line
from factwright_actors.writer.local import Paragraph
from factwright_actors.writer.phrases import Phrases
from factwright_actors.writer.verifier import CitedSource, Verifier
from factwright_core import text
from factwright_core.domain.articles import Rating, Sentence
from factwright_core.errors import ClaimBudgetError
from factwright_core.runtime.tasks import together

_OWN_CITATION = regex.compile(r"\s*(?:\(\s*sources?\b(?:[^()]|\([^()]*\))*\)|\[(?:source )?[\d, ]+\])", regex.I)
_BY_NUMBER = regex.compile(r"\b(?:the )?source (?:number |#)?(\d+)\b", regex.IGNORECASE)
_PASSES_JUDGEMENT = regex.compile(
    r"\b(?:the|this|that|his|her|their|['’]s) (?:claim|statement) (?:\w+ )?(?:is|was)\b", regex.I
)
_QUALIFIER = r"(?:not|n['’]t|mostly|partly|partially|half|barely|largely|entirely)[ -]"
_NOT_PROSE = regex.compile(rf"{page_text.ADDRESS.pattern}|\(\s*sources?\b|\?$", regex.IGNORECASE)
_SINGLY_QUOTED = regex.compile(r"(?<=^|\s)['‘](\w.*?)['’](?=$|[\s.,])")
_SHORTEST_REASON = 8
_ARGUMENT_CHARACTERS = 800
_NEW_WORDS = 1
"""How many words a conclusion may add to the article. It has no citation, and NLI overlooks an added detail."""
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
        runs = copied_words.runs_in(point.excerpt.passage for point in self.drafter.points.values())
        held = dict(zip(lines, await together(map(self._verified, lines)), strict=True))
        faults = {line: fault for line in lines if (fault := self._fault(line, held[line], runs))}
        mended = await self._repaired(faults)
        # A copy that holds is not given up for a sentence about something else.
        mended = {line: new for line, new in mended.items() if held[line] is None or _retells(new.text, line.text)}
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

    async def conclusion(self, draft: Draft, body: Sequence[Paragraph], verdict: Sentence) -> list[Sentence]:
        """The model's reason, if it follows from the body; and then `verdict`, unless the reason gives the rating."""
        words = max((line.text for line in self._tidied(Line((), draft.conclusion))), key=len, default="")
        argument = [sentence.text for paragraph in body for sentence in paragraph]
        if self.rating is None or len(text.keywords(words)) < _SHORTEST_REASON or _NOT_PROSE.search(words):
            return [verdict]
        # The claim's words are allowed but are no premise, or a conclusion could assert what it should deny.
        claim = self.drafter.claim
        if verifier.invention(words, [CitedSource([*argument, claim.text])]) or await self._dissents(words):
            return [verdict]
        meaning = self.phrases.meaning(self.rating)
        known = terms.of(" ".join([*argument, claim.text, verdict.text, meaning]))
        if self.verifier.english and len(terms.of(words) - known) > _NEW_WORDS:
            return [verdict]
        rates = regex.search(rf"(?i)(?<!{_QUALIFIER}(?:\w+ )?|\w){regex.escape(meaning)}(?!\w)", words)
        heading = self.phrases.sentence(self.phrases.verdict.format(rating=meaning)) if rates else ""
        premise = CitedSource(argument, heading).premise(terms.of(words), _ARGUMENT_CHARACTERS)
        (reading,) = await entailment.entail(self.verifier.ctx, words, self.verifier.english, [premise])
        if reading.support < entailment.DECISIVE:
            return [verdict]
        reason = Sentence(text=self.phrases.sentence(words))
        return [reason] if rates and self.rating.name.casefold() == self.rating.meaning else [reason, verdict]

    def _tidied(self, line: Line) -> list[Line]:
        """Its sentences, without any citation or address that the model typed."""

        def named(found: regex.Match[str]) -> str:
            point = self.drafter.points.get(int(found[1]))
            return point.excerpt.name if point else found[0]

        words = _BY_NUMBER.sub(named, _OWN_CITATION.sub("", " ".join(line.text.split())))
        pieces = [piece for piece, _ in sentences.balanced(words)]
        if len(line.text) >= LONGEST and not sentences.ended(line.text):
            pieces = pieces[:-1]
        return [Line(line.sources, piece) for piece in pieces if len(text.keywords(piece)) > 2]

    async def _verified(self, line: Line) -> Line | None:
        if _NOT_PROSE.search(line.text):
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

    def _fault(self, line: Line, held: Line | None, runs: copied_words.Runs) -> str | None:
        if held:
            return "copied: say it in other words" if copied_words.share(line.text, runs) > _COPIED else None
        invented = verifier.invention(line.text, list(self.verifier.cited_sources.values()))
        return f"no source has {invented}" if invented else "the sources do not say this"

    async def _repaired(self, faults: dict[Line, str]) -> dict[Line, Line]:
        try:
            rewritten = await self.drafter.repair(list(faults.items())) if faults else []
        except (TooLongError, RefusedError, ClaimBudgetError):
            return {}
        offered = {
            line: pieces[0]
            for line, words in zip(faults, rewritten, strict=False)
            if (pieces := self._tidied(Line(line.sources, words)))
        }
        verified = await together(map(self._verified, offered.values()))
        return {line: new for line, new in zip(offered, verified, strict=True) if new}

    def _sentence(self, words: str, cited: tuple[int, ...], runs: copied_words.Runs) -> Sentence:
        if not sentences.QUOTATION.search(words):
            words = _SINGLY_QUOTED.sub(lambda found: found[1].join(self.phrases.marks), words)
        words = copied_words.marked(sentences.capitalised(words), runs, self.phrases.marks)
        rumour = next((x.excerpt for x in map(self.drafter.points.__getitem__, cited) if x.disputed), None)
        if rumour and rumour.name not in words:
            words = self.phrases.says.format(source=local.source_of(rumour, self.phrases), quote=words)
        return Sentence(text=self.phrases.sentence(words), references=cited, basis="verified")


def _retells(new: str, old: str) -> bool:
    return 2 * len(terms.of(new) & terms.of(old)) >= len(terms.of(new))
