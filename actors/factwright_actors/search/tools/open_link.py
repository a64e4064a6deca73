"""The open tool: a page that another links to."""

import msgspec

from factwright_actors.search import fetching
from factwright_actors.search.tools.outputs import Found, Output, Remark
from factwright_actors.search.workspace import Mistake, Workspace
from factwright_core.domain.pages import Hit
from factwright_core.runtime.context import Context
from factwright_core.text import urls


class Open(msgspec.Struct, frozen=True):
    """{"link": 1}
    Opens a numbered link. Use it to get from a retelling to the document that it relies on."""

    link: int


async def run(ctx: Context, work: Workspace, opens: list[Open]) -> list[Output]:
    remarks, links = list[Output](), {}
    for number in dict.fromkeys(x.link for x in opens):
        try:
            link = work.link(number)
            if work.log.settled(link.url):
                raise Mistake(f"Link {number} has been tried already.")
            if not work.links_left:
                raise Mistake(f"Link {number} was not opened: this task may open no more.")
            work.links_left -= 1
            links[number] = link
        except Mistake as mistake:
            remarks.append(Remark(str(mistake), mistake=True))
    hits = [Hit(url=link.url) for link in links.values()]
    for document in await fetching.gather(ctx, work.settings, hits, work.guard, work.log):
        work.admit(document)
    pages = [
        Found(page, [*filter(None, (link.text or urls.words(link.url), work.dossier.claim.text))])
        if (page := work.opened(link.url))
        else Remark(f"Link {number} could not be read.")
        for number, link in links.items()
    ]
    return [*pages, *remarks]
