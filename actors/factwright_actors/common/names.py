"""The names in a text, as far as capital letters show them."""

import regex

from factwright_core.domain import features

_NAME = regex.compile(r"\b\p{Lu}[\w&-]+(?: (?:(?:of|de|van|von|al) )?\p{Lu}[\w&-]+)*")
_OPENER = regex.compile(
    r"^(?:The|An?|In|On|At|If|It|We|You|He|She|They|This|That|These|There|When|Why|What|How|After|Due|Since|Our|All|No"
    r"|And|But|So|Now|Well|Even|More|Most|Some|Only|Almost|Images?|Photos?|Photographs?|Pictures?|Videos?)\b ?"
)


def find(text: str) -> list[str]:
    """Runs of capitalised words, in order."""
    found = (_OPENER.sub("", features.DATE.sub("", run)).strip() for run in _NAME.findall(text))
    return list(dict.fromkeys(filter(None, found)))
