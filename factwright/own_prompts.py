"""A folder of prompts: writing ours out, and reading back those that the user has edited."""

import difflib
import logging
import re
import string
from pathlib import Path

import factwright_induction
from factwright_actors.common import prompt_files
from factwright_actors.common.prompt_files import DIVIDER
from factwright_core.errors import InputError, suggest
from factwright_core.settings import Settings
from factwright_core.text import yaml_file

_DIVIDING_LINE = re.compile(rf"^[ \t]*{DIVIDER.strip()}[ \t]*$", re.MULTILINE)
_WRITE_THEM = "`factwright prompts --out FOLDER` writes them out."

log = logging.getLogger("factwright")


def built_in() -> dict[str, str]:
    learners = sorted(Path(factwright_induction.__file__).with_name("prompts").glob("*.md"))
    return {file.stem: prompt_files.read(file) for file in (*prompt_files.of_agents().values(), *learners)}


def write(folder: Path) -> tuple[list[str], list[str]]:
    """The names of the files that were written, and of those that were there already, which are never replaced."""
    files = {folder / f"{name}.md": text for name, text in built_in().items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        kept = [file for file in files if file.exists()]
        for file in files.keys() - kept:
            file.write_text(files[file], encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}. Give --out a folder that can be written.") from None
    return [file.name for file in files if file not in kept], [file.name for file in kept]


def load(settings: Settings) -> dict[str, str]:
    """Those in the settings' folder that differ from ours, by name."""
    if settings.prompts in (None, "none"):
        return {}
    ours = built_in()
    given = {name: _checked(file, ours[name]) for name, file in _files(Path(settings.prompts or ""), ours).items()}
    return {name: text for name, text in given.items() if _halves(text) != _halves(ours[name])}


def _files(folder: Path, ours: dict[str, str]) -> dict[str, Path]:
    """Notes and backups may lie beside them. A name that is nearly right would be an edit that had no effect."""
    try:
        files = sorted(file for file in folder.iterdir() if file.suffix.lower() in (".md", ".txt"))
    except OSError as error:
        raise InputError(f"prompts: {folder}: {error.strerror}. Give a folder of prompts. {_WRITE_THEM}") from None
    names = {f"{name}.md": name for name in ours}
    found = {names[file.name]: file for file in files if file.name in names}
    for file in (file for file in files if file.name not in names and not file.name.startswith(".")):
        close = difflib.get_close_matches(file.name.lower().partition(".")[0], ours, n=1, cutoff=0.8)
        if close and close[0] not in found:
            raise InputError(f"{file} is not the name of a prompt. Did you mean '{close[0]}.md'?")
        log.warning("%s is not the name of a prompt, and is ignored.", file)
    if not found:
        raise InputError(f"prompts: {folder} holds no prompt, such as judge.md. {_WRITE_THEM}")
    return found


def _checked(file: Path, original: str) -> str:
    text = "\n".join(re.split(r"\r\n?|\n", yaml_file.read_text(file)))
    known = [f"${name}" for name in string.Template(original).get_identifiers()]
    used = set()
    for found in string.Template.pattern.finditer(text):
        place = f"{file}, line {text.count(chr(10), 0, found.start()) + 1}"
        if found["invalid"] is not None:
            raise InputError(f"{place}: a $ starts a placeholder. For a dollar sign, write $$.")
        if name := found["named"] or found["braced"]:
            if f"${name}" not in known:
                raise InputError(f"{place}: this prompt has no placeholder ${name}. {suggest(f'${name}', known)}")
            used.add(f"${name}")
    if len(halves := _DIVIDING_LINE.split(text)) != 2:
        raise InputError(f"{file}: it needs exactly one line {DIVIDER.strip()}, after the instructions.")
    lost, material = [name for name in known if name not in used], string.Template(_halves(original)[1])
    if braced := next((name for name in lost if f"{{{name[1:]}}}" in text), None):
        raise InputError(f"{file}: {{{braced[1:]}}} is not a placeholder. Write {braced}.")
    if (first := f"${material.get_identifiers()[0]}") in lost:
        raise InputError(f"{file}: the model would not see what it is asked about. Put back {first}.")
    if lost:
        log.warning("%s leaves out %s, so the model is not shown that.", file, ", ".join(lost))
    return DIVIDER.join(half.strip() for half in halves) + "\n"


def _halves(text: str) -> list[str]:
    return [half.strip() for half in text.split(DIVIDER)]
