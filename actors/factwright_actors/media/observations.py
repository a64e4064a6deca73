"""What the media tools found, as sentences. Each says how little it proves."""

from collections.abc import Iterator, Sequence

from factwright_actors.media.provenance import Appearance
from factwright_core.domain.media import Attachment, Credentials, Metadata, Place, Region
from factwright_core.domain.results import Evidence, Topic
from factwright_core.messages.media import Inspection, Speech
from factwright_core.text import urls

_RELEVANCE: dict[Topic, float] = {"origin": 0.98, "altered": 0.98, "description": 0.91, "answer": 0.91, "place": 0.4}
_USUAL = 0.5
_EDGE = 0.02
_STATES = {
    "invalid": "are invalid: the file was changed after signing, or the signature is faulty",
    "valid": "are intact, from a signer whom no trusted authority vouches for",
    "trusted": "are intact, from a trusted signer",
}


def observe(media: Attachment, topic: Topic, text: str, seconds: float | None = None, lead: str = "") -> Evidence:
    return Evidence(
        id="",
        kind="observation",
        url=None,
        quote=f"{media.name.capitalize()}{'' if seconds is None else f', at {seconds:g} s'}: {text}",
        relevance=_RELEVANCE.get(topic, _USUAL),
        media=media.name,
        topic=topic,
        seconds=seconds,
        lead=lead,
    )


def of_origin(media: Attachment, copies: Sequence[Appearance], searched: bool) -> Iterator[Evidence]:
    if not copies:
        said = "no earlier copy was found" if searched else "no reverse image search is set up, so none was made"
        yield observe(media, "origin", f"{said}. Where it comes from is unknown, which does not show that it is new.")
        return
    first, copy = copies[0], copies[0].comparison.copies[0]
    site = urls.host(first.candidate.page_url or first.candidate.image_url or "") or "a document of the corpus"
    which = (
        f"the earliest dated copy found is on {site}, from {first.day}"
        if first.day
        else f"an undated copy is on {site}"
    )
    changes = f"Compared with it, this one {'; '.join(copy.changes)}." if copy.changes else "It is the same picture."
    yield observe(media, "origin", f"{which}. {changes} Earlier copies may exist.", copy.seconds)
    if inner := [region.place for region in copy.regions if not _at_edge(region)]:
        where = ", ".join(dict.fromkeys(inner))
        yield observe(media, "altered", f"its content differs from the copy on {site}, at the {where}.", copy.seconds)


def _at_edge(region: Region) -> bool:
    """Caption bands and logos stand there."""
    return min(region.left, region.top, 1 - region.right, 1 - region.bottom) < _EDGE


def of_file(media: Attachment, inspection: Inspection) -> Iterator[Evidence]:
    yield observe(media, "file", f"{_metadata(inspection.metadata)} {_credentials(inspection.credentials)}")
    for found in inspection.lettering:
        yield observe(media, "text", f"text read in it: {found.text[:400]}", found.seconds, lead=found.text[:120])
    for x in inspection.detections:
        score = "" if x.score is None else f" scores it {x.score:.2f}, from 0 (untouched) to 1 (manipulated)"
        yield observe(media, "detector", f"the detector {x.detector}{score}. {x.detail}".strip())


def of_speech(media: Attachment, speech: Speech) -> Iterator[Evidence]:
    if speech.lines:
        said = " ".join(line.text for line in speech.lines)
        rest = "" if speech.next is None else f" What follows after {speech.next:.0f} s was not listened to."
        text = f"speech recognition, which can mishear, has: “{said}”{rest}"
        yield observe(media, "speech", text, speech.lines[0].seconds, lead=said[:120])


def of_places(media: Attachment, places: Sequence[Place]) -> Iterator[Evidence]:
    if places:
        ranked = ", ".join(f"{place.country} ({place.confidence:.0%})" for place in places[:3])
        text = f"an image encoder guesses the place as {ranked}. This is a lead for search, never proof."
        yield observe(media, "place", text, lead=places[0].country)


def _metadata(found: Metadata) -> str:
    fields = {
        "taken": found.taken,
        "changed": found.modified,
        "position": found.position and "{:.4f}, {:.4f}".format(*found.position),
        "camera": found.camera,
        "software": found.software,
        "marked as generated": ", ".join(found.ai_markers),
    }
    if said := "; ".join(f"{name}: {value}" for name, value in fields.items() if value):
        return f"its metadata, which anyone can edit, says {said}."
    return "it has no metadata. That proves nothing, since most sites remove it."


def _credentials(found: Credentials) -> str:
    if found.state == "absent":
        return "It has no Content Credentials; most genuine files have none."
    fields = {"signer": found.signer, "made with": found.generator, "marked as generated": ", ".join(found.ai_markers)}
    details = "".join(f"; {name}: {value}" for name, value in fields.items() if value)
    return f"Its Content Credentials {_STATES[found.state]}{details}."
