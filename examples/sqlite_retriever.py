"""A search provider over a SQLite table.

python examples/sqlite_retriever.py examples/corpus.jsonl    # makes pages.sqlite
factwright check "The Skarne harbour bridge opened in 1931." --provider python:examples.sqlite_retriever:search
"""

import contextlib
import datetime
import json
import re
import sqlite3
import sys
from pathlib import Path

from factwright import Hit

DATABASE = "pages.sqlite"
"""On a cluster, make this an absolute path that every node can read."""
QUERY = "SELECT url, title, text, published FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT 10"


def search(query: str) -> list[Hit]:
    # Each word is quoted, so that nothing in a claim is read as an operator.
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    with contextlib.closing(sqlite3.connect(f"file:{DATABASE}?mode=ro", uri=True)) as db:
        rows = db.execute(QUERY, [words]).fetchall() if words else []
    return [
        Hit(url=url, title=title, text=text, published=datetime.date.fromisoformat(day) if day else None)
        for url, title, text, day in rows
    ]


def build(corpus: Path) -> None:
    pages = map(json.loads, corpus.read_bytes().splitlines())
    rows = [(page["url"], page.get("title", ""), page["text"], page.get("published")) for page in pages]
    with contextlib.closing(sqlite3.connect(DATABASE)) as db, db:
        db.execute("DROP TABLE IF EXISTS pages")
        db.execute("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, text, published UNINDEXED)")
        db.executemany("INSERT INTO pages VALUES (?, ?, ?, ?)", rows)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
