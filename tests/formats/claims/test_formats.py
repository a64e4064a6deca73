import csv
import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_core.errors import InputError
from factwright_formats.claims import read_claims
from factwright_formats.claims.detection import MAX_FILE_BYTES
from factwright_formats.claims.rows import MAX_CLAIMS

TABLE = 'id,claim,date\n1,"The café, at last, opened.",2024-03-15\n2,The pier closed.,\n'
CLAIMS = [(1, "The café, at last, opened.", "2024-03-15"), (2, "The pier closed.", None)]


def essentials(file):
    return [(record["id"], record["claim"], record["date"]) for record in file.records()]


def texts(file):
    return [claim.text for claim in file.claims]


@pytest.mark.parametrize("kind", ["csv", "tsv", "json", "jsonl", "xlsx"])
@pytest.mark.parametrize("name", ["claims.{}", "claims.txt", "claims.csv", "claims.json", "claims.xlsx", "claims"])
def test_the_samples_agree_under_any_name(samples, read, kind, name):
    file = read((samples / f"claims.{kind}").read_bytes(), name.format(kind))
    assert (file.format, file.scheme, file.notes) == (kind, "default", ())
    assert file.records() == read_claims(samples / "claims.json").records()
    assert file.records()[0] == {
        "id": 1,
        "claim": "The café on Lindmoor's harbour opened in 1931, before the bridge.",
        "date": "2024-03-15",
        "claimant": "Lindmoor Gazette",
        "language": "en",
        "media": [],
        "label": "true",
        "review_url": "https://checks.example/lindmoor-cafe",
    }


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (TABLE.encode("utf-8-sig"), None),
        (TABLE.encode("utf-16"), "UTF-16"),
        (TABLE.encode("utf-16-be"), "UTF-16-BE"),
        (TABLE.encode("utf-32"), "UTF-32"),
        (TABLE.encode("cp1252"), "'café'"),
        (TABLE.replace("\n", "\r"), None),
        (TABLE.replace("\n", "\r\r\n"), None),
        (TABLE.replace("\n", ",\n"), None),
        (TABLE.replace("\n", "\n,,\n  \n"), None),
        (TABLE.replace("é", "e\u0301").replace("at last", "at\xa0last"), None),
        (TABLE.replace("id,claim,date", " ID , Claim Text,CLAIM_DATE"), None),
        (TABLE.replace("\n1,", "\n1.0,").replace("\n2,", "\n2.0,"), None),
        (TABLE.replace("\n2,", "\nid,claim,date\n2,"), None),
        (TABLE.replace('",', '"  ,').replace(",2024", ", 2024"), None),
        (TABLE.replace("closed.", "closed.\0"), None),
        (f"```csv\n{TABLE}```\n", None),
        (f"Claims\n\nExported,today\n{TABLE}", "Skipped 2 rows"),
        ("id;claim;date\n1;The café, at last, opened.;15.03.2024\n2;The pier closed.;N/A", "semicolons"),
        ("sep=~\nid~claim~date\n1~The café, at last, opened.~45366\n2~The pier closed.~", "'~'"),
        (',id,claim,date,by\n0,1,"The café, at last, opened.",3/15/24,x\n1,2,The pier closed.,,', "'by'"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content, note):
    file = read(content)
    assert essentials(file) == CLAIMS
    assert note in " ".join(file.notes) if note else not file.notes


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "The mayor said “no” – it’s £5."),
        ("mac_roman", "Der Fährhafen fror im Februar zu, größer als je."),
        ("cp1250", "Most został otwarty w środę, a prąd zdrożał."),
        ("cp1251", "Гавань замёрзла в феврале."),
        ("cp1254", "Köprü şubat ayında açıldı ve yağmur yağdı."),
        ("cp1256", "تجمد الميناء في شهر فبراير."),
        ("cp932", "港は二月に凍結した。"),
        ("gbk", "港口在二月结冰了。"),
        ("cp949", "항구가 2월에 얼었다."),
    ],
)
def test_legacy_encodings_are_read_and_noted(read, encoding, text):
    file = read(f'id,claim\n1,"{text}"\n'.encode(encoding))
    assert texts(file) == [text]
    assert "a guess" in file.notes[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('id,claim\n1,"La città è più grande."\n'.encode("cp1252"), "read as cp1251, a guess. If 'cittа' is wrong"),
        (b"claim\nThe caf\xe9 shut.\n" + "Déjà vu.\n".encode(), "read as iso8859-2, a guess. If 'DĂŠjĂ' is wrong"),
    ],
    ids=["few accents", "two encodings"],
)
def test_a_wrong_guess_shows_in_the_note(read, content, words):
    assert words in read(content).notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "claim\nDéjà vu.\n".encode("utf-8-sig") + b"Caf\xe9.\n",
        "claim\nDéjà vu.\nCafé".encode()[:-1],
        "claim\nDéjà vu.\nCafé".encode("utf-16")[:-1],
    ],
    ids=["stray byte", "cut UTF-8", "cut UTF-16"],
)
def test_damaged_unicode_is_refused(refusal, content):
    cause = "this is not UTF-8 text, or is damaged" if content.endswith(b"\n") else "the file ends within a character"
    assert f"line 3: {cause}" in refusal(content)


@pytest.mark.parametrize(
    "lines",
    [
        ["[Video] The pier closed.", '"No," she said.'],
        ["Voice, text, and data cost more.", "The pier closed."],
        ["One, two.", "Three, four."],
        ["2024 was the warmest year."],
    ],
)
def test_prose_is_one_claim_a_line(read, lines):
    file = read("\n\n".join(lines), "claims.txt")
    assert (file.format, texts(file)) == ("lines", lines)
    assert [record["id"] for record in file.records()] == list(range(len(lines)))


def test_a_single_column_keeps_its_commas(read):
    assert texts(read('claim\nOne, two.\n"Three, four."\n')) == ["One, two.", "Three, four."]


def test_tab_separated_text_may_be_unquoted(read):
    assert texts(read('id\tclaim\n1\t"No," she said.\n', "claims.tsv")) == ['"No," she said.']


def test_an_ignored_column_may_hold_a_whole_article(read):
    assert texts(read(f"claim,article\nOne.,{'word ' * 50_000}\n")) == ["One."]


@pytest.mark.parametrize(
    "content",
    [
        '["One.", "Two."]',
        '{"text": "A speech.", "claims": ["One.", "Two."]}',
        '{"source": {"claims": 2}, "data": [{"Text": "One."}, {"claim": "Two.", "date": NaN}]}',
        '{\n"claim": "One."\n}\n{\n"claim": "Two."\n}',
    ],
)
def test_shapes_of_json(read, content):
    assert texts(read(content, "claims.json")) == ["One.", "Two."]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "", "holds no claims"),
        ("a.csv", "id,claim\n", "holds no claims"),
        ("a.json", "[]", "holds no claims"),
        ("a.txt", " \n", "holds no claims"),
        ("a.csv", "id,quote\n1,One.\n", "line 1: no column is headed 'claim'"),
        ("a.txt", "id,quote\n1,One.\n", "line 1: no column is headed 'claim'"),
        ("a.csv", "claim,Claim\nOne.,Two.\n", "line 1: 'Claim' is given twice"),
        (
            "a.csv",
            'id,claim\n1,"One\nline more."\n2,Two, three.\n',
            "line 4: the header has 2 cells and this row 3",
        ),
        ("a.csv", "claim,claimant,date\nOne.,,\nTwo, three.,,\n", "line 3: the header has 3"),
        ("a.csv", "claim,claimant,date\nOne.,,\nTwo.\n", "line 3: the header has 3"),
        ("a.csv", 'id,claim\n1,"One.\n2,Two.\n', "line 2: a quotation mark is not closed"),
        ("a.csv", "id,claim\n1,One.\n2, \n", "line 3: the claim is empty"),
        ("a.txt", "One.\n" + "x" * 5001, "line 2: the claim has 5,001 characters"),
        ("a.jsonl", '{"claim": "One."}\n\n{"claim": "Two.}\n', "line 3"),
        ("a.json", '[\n{"claim": "One."},\n{"clam": "Two."}]', "line 3: there is no 'claim'"),
        ("a.json", '{"claims": [\n"One.",\n7]}', "line 3: 7 is not a claim"),
        ("a.json", '{"claim": "One.", "claim": "Two."}', "given twice"),
        ("a.json", '{"claim": ["One."]}', "is a list"),
        ("a.json", '{"claim": "Cut \\ud83d"}', "half of a character"),
        ("a.json", "[" * 5000, "Correct the JSON"),
        ("a.json", '["One.",\n]', "line 2, column 1: not valid JSON. Remove the comma"),
        ("a.json", '// Claims\n["One."]', "Remove the comment"),
        ("a.json", "[{'claim': 'One.'}]", "straight double quotes"),
        ("a.json", '[{"claim": "One."}', "cut short"),
        ("a.json", "Not found", "not valid JSON"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old or password-protected"),
        ("a.txt", bytes(range(1, 128)), "not a text file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_line(refusal, name, content, words):
    assert words in refusal(content, name)


def test_limits(tmp_path, refusal):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_claims(tmp_path / "huge.csv")
    assert "more than 200,000 rows" in refusal("A.\n" * (MAX_CLAIMS + 1), "a.txt")


@pytest.mark.parametrize("name", ["absent.csv", ".", "x" * 300])
def test_a_path_that_is_no_file(tmp_path, name):
    with pytest.raises(InputError, match="Give the path of a claims file"):
        read_claims(tmp_path / name)


def test_importing_loads_no_heavy_library():
    code = "import sys, factwright_formats.claims; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openpyxl", "babel", "chardet", "numpy"} & set(loaded)


SENTENCES = st.lists(st.text("ab é港\"',;|\t\n{[", max_size=12).map("A{}z".format), min_size=1, max_size=4)


@given(SENTENCES, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_what_a_writer_wrote_is_read_back(tmp_path_factory, claims, delimiter, encoding, as_json):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("id", "claim"), *enumerate(claims)])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes((json.dumps(claims) if as_json else out.getvalue()).encode(encoding))
    assert texts(read_claims(path)) == claims


@given(st.data(), st.sampled_from(["claims.csv", "claims.xlsx", "claims.jsonl", "averitec.json"]))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, samples, data, name):
    content = (samples / name).read_bytes()
    at = data.draw(st.integers(0, len(content)))
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content[:at] + data.draw(st.binary(max_size=4)) + content[at + data.draw(st.integers(0, 9)) :])
    try:
        assert read_claims(path).claims
    except InputError as error:
        assert name in str(error)
