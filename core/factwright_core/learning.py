"""Learning."""

from factwright_core.sections import Section


class LearnSettings(Section, frozen=True, kw_only=True):
    pass


class RoutingSettings(Section, frozen=True, kw_only=True):
    pass
