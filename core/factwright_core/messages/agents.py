"""What the agents are asked to do."""

from factwright_core.domain.articles import Article, Document, Investigation, Rating
from factwright_core.domain.blueprints import Action
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier, Findings, Ruling, State, SuppliedPage
from factwright_core.domain.extraction import Extraction, Material
from factwright_core.domain.labels import Scheme
from factwright_core.domain.media import Attachment
from factwright_core.domain.results import Check, Notice
from factwright_core.messages.wire import Message


class Extract(Message[Extraction], frozen=True, kw_only=True):
    """In the reply, a claim's media go by the names that they have in the material."""

    role = "extractor"

    material: Material


class Investigate(Message[Dossier], frozen=True, kw_only=True):
    role = "planner"

    claim: Claim
    media: tuple[Attachment, ...] = ()
    state: State | None = None
    """Go on from here."""


class Revise(Message[Dossier], frozen=True, kw_only=True):
    """A person's changes to a finished dossier."""

    role = "planner"

    dossier: Dossier
    strike: tuple[str, ...] = ()
    supplied: tuple[SuppliedPage, ...] = ()
    question: str = ""


class Examine(Message[Findings], frozen=True, kw_only=True):
    role = "media"

    dossier: Dossier
    questions: tuple[str, ...] = ()
    """For a model that can see. The media is traced and inspected first, unless it has been."""


class Research(Message[Findings], frozen=True, kw_only=True):
    role = "search"

    dossier: Dossier
    actions: tuple[Action, ...]
    counterevidence: bool = False
    """At least one query must look for evidence against the claim."""
    supplied: tuple[str, ...] = ()
    """The addresses of pages that a person has just given, which are to be read first."""
    question: Check | None = None
    """A person's."""


class Judge(Message[Ruling], frozen=True, kw_only=True):
    role = "judge"

    dossier: Dossier
    scheme: Scheme
    judge: str
    """A language model, or `local`."""
    live: bool = False
    """The search agent is there to take a question. It is not when a stored dossier is judged again."""


class Write(Message[Article], frozen=True, kw_only=True):
    role = "writer"

    claim: Claim
    rating: Rating | None
    documents: tuple[Document, ...] = ()
    """The sources that came with the claim, in the order in which the article should take them."""
    investigation: Investigation | None = None
    """In their place, for a claim that a run has checked."""
    notices: tuple[Notice, ...] = ()
    """What the article's reader should know about the rating."""
