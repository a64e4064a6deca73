"""The pictures of other pages that a model should see beside the claim's."""

from collections.abc import Iterable, Sequence

from factwright_core.domain.media import Attachment, Still
from factwright_core.domain.results import Evidence


def with_those_of_pages(media: Sequence[Attachment], evidence: Iterable[Evidence]) -> list[Attachment]:
    """The claim's media and, of evidence that is best first, the first copy and the first picture that is another."""
    first: dict[str | None, Attachment] = {}
    for item in evidence:
        if item.still:
            name = f"the picture on the page of {item.id}"
            first.setdefault(item.picture, Attachment(name=name, digest=item.still, stills=(Still(item.still),)))
    own = {still.digest for file in media for still in file.stills}
    return [*media, *(picture for picture in first.values() if picture.digest not in own)]
