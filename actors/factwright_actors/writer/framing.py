"""What code writes around the evidence. The rating is always here, so it is the given one, and is given once."""

from collections.abc import Sequence

import regex

from factwright_actors.writer import english, page_text, sentences
from factwright_actors.writer.draft import Standing
from factwright_actors.writer.phrases import Phrases
from factwright_core.domain.articles import Rating, Sentence
from factwright_core.domain.claims import Claim
from factwright_core.text import urls

_LONGEST_HEADLINE = 200
_NOBODY = regex.compile(r"n/?a|none|null|unknown|-+", regex.IGNORECASE)
_KIND_OF_POST = regex.compile(
    r"(?:viral|chain|social media|various|multiple|bloggers?|tweets?)\b.*|\w+ (?:post|user)s?", regex.IGNORECASE
)


def headline(claim: Claim, rating: Rating | None, standing: Standing, phrases: Phrases) -> str:
    """The claim whole, or not at all: a part of it might deserve another rating."""
    words = sentences.unstopped(printable(claim.text))
    if len(words) > _LONGEST_HEADLINE:
        words = phrases.theirs.format(who=who) if (who := _claimant(claim)) else phrases.long_claim
    if rating is None or standing == "contradicted":
        return phrases.headline.format(claim=words)
    found = regex.sub(r"^\p{Ll}", lambda x: x[0].upper(), printable(phrases.meaning(rating)).strip("«»"))
    return f"{words} {found}" if words.endswith(("?", "？", "؟")) else f"{found}: {words}"


def opening(claim: Claim, phrases: Phrases, context: Sequence[str]) -> Sentence:
    words = " ".join(sentence for sentence, _ in sentences.balanced(printable(claim.text)))
    who = _claimant(claim)
    if phrases.language == claim.language == "en":
        return Sentence(text=phrases.sentence(_in_english(words, _as_subject(who), claim, phrases, context)))
    template = phrases.by if who else phrases.anonymous
    filled = template.format(who=who, when=phrases.on(claim.date), claim=phrases.quoted(words))
    return Sentence(text=phrases.sentence(filled))


def finding(rating: Rating | None, standing: Standing, phrases: Phrases) -> str:
    meaning = rating and rating.meaning
    if standing == "borne out" and meaning in ("true", "false"):
        return phrases.confirmed if meaning == "true" else phrases.contradicted
    return phrases.unsettled if meaning == "unproven" else ""


def closing(rating: Rating | None, standing: Standing, phrases: Phrases, *, has_evidence: bool) -> list[Sentence]:
    lines = [] if has_evidence else [phrases.no_evidence]
    if rating:
        template = {"contradicted": phrases.doubted, "thin": phrases.unsure}.get(standing, phrases.verdict)
        is_backed = has_evidence or rating.meaning == "unproven"
        lines.append((template if is_backed else phrases.unconfirmed).format(rating=phrases.rating(rating)))
    return [Sentence(text=phrases.sentence(printable(line))) for line in lines]


def _claimant(claim: Claim) -> str:
    who = printable(claim.claimant or "")
    return "" if _NOBODY.fullmatch(who) else who


def _in_english(words: str, who: str, claim: Claim, phrases: Phrases, context: Sequence[str]) -> str:
    """In reported speech where that is safe: a claim is often a summary, which quotation marks would misquote."""
    lead = f"On {phrases.day(claim.date)}, " if claim.date else ""
    said = regex.sub(r"^Says (?:that )?", "", words)
    plain = len(sentences.split(said)) == 1 and not english.is_personal(said) and not said.endswith("?")
    clause = (said if said != words else english.as_clause(said, [words, *context])) if plain else None
    if clause and who and said.startswith(who) and english.cites_someone("".join(said[len(who) :].split()[:1])):
        return lead + clause
    if clause and not clause.startswith("“"):
        return f"{lead}{who} claimed that {clause}" if who else f"{lead}it was claimed that {clause}"
    shown = said if plain else phrases.quoted(said)
    return f"{lead}{who} made this claim: {shown}" if who else f"{lead}this claim was made: {shown}"


def _as_subject(who: str) -> str:
    """Fact-checkers file posts under names such as "Viral image"."""
    if not _KIND_OF_POST.fullmatch(who):
        return f"{who}," if regex.search(r", (?![JS]r\b)", who) else who
    named = regex.match(r"Facebook|Instagram|Twitter|TikTok|YouTube|WhatsApp|Reddit|Telegram", who)
    kind = named[0] + who[named.end() :].lower() if named else who.lower()
    return kind if kind.endswith(("s", "media")) else f"{'an' if kind[0] in 'AEIO' else 'a'} {kind}"


def printable(words: str) -> str:
    """On one line, and with nothing that could be taken for a citation."""
    words = page_text.ADDRESS.sub(lambda address: urls.host(address[0]), " ".join(words.split()))
    return regex.sub(r"(?i)\(\s*(sources?)\s*:", r"(\1 ", words).replace("  ", " ")
