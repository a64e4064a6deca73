"""A saved email."""

import email
import email.policy

from msgspec.structs import replace

from factwright_core.domain.pages import Page
from factwright_providers.reading.errors import UnreadableError
from factwright_providers.reading.html import read_body
from factwright_providers.reading.plain import read_text


def read_mail(data: bytes, url: str) -> Page:
    mail = email.message_from_bytes(data, policy=email.policy.default)
    if (body := mail.get_body(("plain", "html"))) is None:
        raise UnreadableError("the email has no text, and its attachments are not read")
    try:
        page = (read_body if body.get_content_subtype() == "html" else read_text)(body.get_content(), url)
    except LookupError as error:
        raise UnreadableError(f"the email has an {error}") from None
    sent = mail["Date"] and mail["Date"].datetime
    return replace(
        page,
        title=", from ".join(str(mail[name]) for name in ("Subject", "From") if mail[name]),
        published=sent.date() if sent else None,
        unread="its attachments" if any(mail.iter_attachments()) else "",
    )
