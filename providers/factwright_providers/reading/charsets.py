"""Bytes to text, when the encoding is undeclared or declared wrongly."""

import codecs
import re

import charset_normalizer

from factwright_providers.reading.errors import UnreadableError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Pages say the first and mean the second, as browsers know.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "tis-620": "cp874",
}
# What the web used before UTF-8. Guessing among all codecs picks exotic ones.
_OTHER_SCRIPTS = (
    *("cp1251", "koi8_r", "gb18030", "cp950", "cp932", "euc_jp", "cp949"),
    *("cp1256", "cp874", "cp1253", "iso8859_7", "cp1255"),
)
_CENTRAL_EUROPEAN = ("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl")
_LATIN = {"et": "cp1257", "lt": "cp1257", "lv": "cp1257", "tr": "cp1254"}
_DECLARATION = re.compile(rb"""<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,80}?encoding)\s*=\s*["']?([\w-]+)""", re.I)
_HEADER = re.compile(rb"""charset\s*=\s*["']?([\w-]+)""", re.I)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f\ufffe\uffff\ud800-\udfff]")
_CONTROL_BYTES = bytes(x for x in range(128) if _CONTROLS.match(chr(x)))


def decode(data: bytes, content_type: str = "") -> str:
    encoding = _encoding(data, content_type)
    if encoding == "utf-8" and b"\xef\xbf" not in data and len(data.translate(None, _CONTROL_BYTES)) == len(data):
        return data.decode(errors="replace")  # nearly every page, and much quicker to tell from its bytes
    return _CONTROLS.sub("", data.decode(encoding, errors="replace"))


def _encoding(data: bytes, content_type: str) -> str:
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding
    declared = _declared(data, content_type)
    if len(_BINARY.findall(data[:2048])) > 2 + len(data[:2048]) // 50:
        if declared and declared[0].startswith(("utf-16", "utf-32")):
            return declared[0]
        raise UnreadableError("it is not HTML, PDF, Markdown or plain text")
    if "iso2022_jp" in declared:
        return "iso2022_jp"
    # Legacy text is almost never valid UTF-8 by chance, so this outranks a declaration.
    if _misfit(data, "utf-8") < 0.1:
        return "utf-8"
    for encoding in declared:
        if not encoding.startswith("utf") and _misfit(data, encoding) < 0.02:
            return encoding
    return _guess(data)


def _declared(data: bytes, content_type: str) -> list[str]:
    found = []
    for match in (_HEADER.search(content_type.encode(errors="ignore")), _DECLARATION.search(data[:16384])):
        try:
            if match:
                name = codecs.lookup(match[1].decode().lower().replace("windows-874", "cp874")).name
                b"a".decode(name, errors="replace")  # Refuses codecs that are not for text, such as `zip`.
                found.append(_SUPERSETS.get(name, name))
        except (LookupError, UnicodeError):
            continue
    return found


def _misfit(data: bytes, encoding: str) -> float:
    """The share of the non-ASCII characters that `encoding` cannot decode."""
    text = data.decode(encoding, errors="replace")
    return "\ufffd" in text and text.count("\ufffd") / (len(text) - len(text.encode("ascii", errors="ignore")))


def _guess(data: bytes) -> str:
    # Markup and scripts would outvote the prose.
    sample = b" ".join(run for run in re.split(rb"[<>\n]", data) if not run.isascii())
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) < 1.6 * len(runs) and sum(map(len, runs)) < len(sample) / 3:
        return _guess_latin(sample[:20000])
    matches = charset_normalizer.from_bytes(sample, cp_isolation=list(_OTHER_SCRIPTS), preemptive_behaviour=False)
    best = matches.best()
    return best.encoding if best else _guess_latin(sample[:20000])


def _guess_latin(sample: bytes) -> str:
    """A few accents among ASCII letters fit every Latin code page, so the language has to decide."""
    import py3langid

    language, _ = py3langid.classify(sample.decode("ascii", errors="ignore"))
    if language not in _CENTRAL_EUROPEAN:
        return _LATIN.get(language, "cp1252")
    telling = "ąśź" if language == "pl" else "šžťľ"  # Where the two code pages differ.
    return max(("cp1250", "iso8859_2"), key=lambda name: sum(map(sample.decode(name, "ignore").count, telling)))
