"""A user's modules, written where a test wants them."""

import sys
import textwrap

from tests.support.runs import HISTORY, OPENED

RETRIEVER = f"""
import datetime

from factwright import Hit

def search(query):
    if "bridge" in query:
        yield Hit(url={HISTORY!r}, title="History", text={OPENED!r}, published=datetime.date(2021, 5, 3))
"""
JUDGE = """
async def judge(case):
    if any("1931" in item.quote for item in case.evidence) and "1931" in case.claim:
        return {"true": 0.9, "false": 0.1}, "The year is right [E1]."
    return "unknown"
"""


def write_module(folder, name, *sources):
    sys.modules.pop(name, None)
    (file := folder / f"{name}.py").write_text("".join(map(textwrap.dedent, sources)))
    return file
