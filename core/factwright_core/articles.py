"""Articles."""

from factwright_core.sections import Section


class WriteSettings(Section, frozen=True, kw_only=True):
    pass
