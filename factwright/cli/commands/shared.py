"""What commands are given, and what they give back."""

from argparse import Namespace
from dataclasses import dataclass

import msgspec

from factwright import config
from factwright.cli.arguments.shared import SETTING
from factwright_core.errors import InputError
from factwright_core.settings import Settings


@dataclass(frozen=True)
class Report:
    value: object
    for_people: str
    exit_code: int = 0

    def as_json(self) -> str:
        return msgspec.json.encode(self.value).decode()


def settings_of(arguments: Namespace) -> Settings:
    return config.load_settings(given(arguments), arguments.config)


def given(arguments: Namespace) -> dict[str, object]:
    pairs: dict[str, object] = {}
    for pair in arguments.set:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set {pair}: write NAME=VALUE, such as search.pages=8.")
        pairs[name.strip()] = value
    flags = {name.removeprefix(SETTING): x for name, x in vars(arguments).items() if name.startswith(SETTING)}
    return pairs | {name: value for name, value in flags.items() if value is not None}
