"""Revisions, the history of checks, and whose they are."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from factwright_core.errors import InputError
from factwright_core.settings.sections import ServeSettings
from factwright_formats.claims import read_claims
from factwright_serving.endpoint.state import history, ownership
from factwright_serving.endpoint.state.opening import open_state
from tests.serving.endpoint.running import Client, serving
from tests.support.helpers import BRIDGE, JOBS, ROOT
from tests.support.model_server import error
from tests.support.processes import eventually
from tests.support.revisions import CHESS, EMAIL, HOW_LONG, LOST, WON
from tests.support.runs import contents
from tests.support.samples import unpacked
from tests.support.servers import Site, article

ADA, BO = "a" * 20, "b" * 20
PICTURE = (ROOT / "examples" / "pictures" / "post.jpg").read_bytes()


def listed(api, **parameters):
    return api.get("/ui/history", params=parameters).json()["entries"]


def test_revisions_are_a_keys_own_leave_the_original_and_survive_a_restart(tmp_path):
    (tmp_path / "keys").write_text(f"ada {ADA}\nbo {BO}")
    settings = {"serve": {"keys_file": tmp_path / "keys"}, "http": {"allow_private": ["127.0.0.1"], "archive": False}}
    with Site({"/final": article("The final", WON)}) as site, serving(tmp_path, **settings) as api:
        ada, bo = Client(api.url, ADA), Client(api.url, BO)
        false, unknown = (ada.check(claim, effort="fast").json() for claim in (JOBS, CHESS))
        before = contents(tmp_path / "data" / "checks")
        struck = ada.revise(false, strike=[item["id"] for item in false["evidence"]]).json()
        settled = ada.revise(unknown, add=[site.at("/final")]).json()
        rated = ada.revise(false, rating="misleading", note="It is the youth rate.").json()
        results = [false, unknown, struck, settled, rated]
        assert [x["verdict"]["label"] for x in results] == ["false", "unknown", "unknown", "true", "false"]
        assert (len({x["id"] for x in results}), before.items() <= contents(tmp_path / "data").items()) == (5, True)
        assert (rated["revision"]["parent"], rated["revision"]["author"]) == (false["id"], "ada")
        assert ada.check(JOBS, effort="fast").json() == false

        others = [bo.revise(false, rating="true"), bo.get(f"/v1/checks/{rated['id']}"), bo.get("/v1/ratings")]
        others += [bo.get(f"/v1/checks/{rated['id']}/claimreview"), bo.post(f"/ui/again?run={false['id']}")]
        assert ({reply.status_code for reply in others}, listed(bo)) == ({404}, [])
    with serving(tmp_path, **settings) as api:
        ada = Client(api.url, ADA)
        assert [ada.get(f"/v1/checks/{x['id']}").json() for x in results] == results
        written = ada.get(f"/v1/checks/{rated['id']}/article").json()
        assert (written["article"]["rating"], "by ada, who" in written["markdown"]) == ("misleading", True)
        review = ada.get(f"/v1/checks/{rated['id']}/claimreview").json()
        assert [x["reviewRating"]["alternateName"] for x in (review, review["isBasedOn"])] == ["misleading", "false"]
        assert ada.get(f"/v1/checks/{false['id']}/article").json()["article"]["rating"] == "false"
        again = ada.revise(settled, strike=[item["id"] for item in settled["evidence"]]).json()
        assert (again["verdict"]["label"], again["revision"]["parent"]) == ("unknown", settled["id"])


def test_a_follow_up_goes_on_after_a_restart_and_pays_only_for_what_is_new(tmp_path, server, stall):
    with serving(tmp_path, **server.settings) as api:
        first = api.check(BRIDGE).json()
        server.calls.clear()
        judge = stall(server, "judge")
        job = api.revise(first, {"Prefer": "respond-async"}, ask=HOW_LONG).json()
        eventually(lambda: judge.entered)
        assert api.revise(job["checks"][0], rating="true").status_code == 409
    judge.release.set()
    with serving(tmp_path, **server.settings) as api:
        assert [name for name, _ in api.events(job)] == ["result", "end"]
        result = api.job(job)["checks"][0]["result"]
    assert [call.name for call in server.calls] == ["research", "research", "judge", "judge"]
    assert (result["usage"]["model_calls"], result["checks"][-1]["description"]) == (3, HOW_LONG)


def test_a_form_takes_files_links_and_text_and_a_repeat_is_told_by_its_key(api):
    first = api.check(CHESS).json()
    fields = {"add": [json.dumps({"text": WON, "title": "Their reply"})], "strike": ["E1", "E2"], "rating": "false"}
    path, files = f"/v1/checks/{first['id']}/revisions", {"add": ("reply.eml", EMAIL)}
    made, repeated = (api.post(path, data=fields, files=files, headers={"Idempotency-Key": "r"}).json() for _ in "12")
    assert (made, made["revision"]["added"]) == (repeated, ["Their reply", "reply.eml"])
    quote = next(item for item in made["evidence"] if item["quote"] == LOST)
    assert (quote["published"], quote["supplied"]["by"]) == ("2026-05-04", "an editor")
    assert quote["title"].startswith("Re: your enquiry – chess")
    assert "Zoë" in api.get("/ui/page", params={"run": made["id"], "url": quote["url"]}).text


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "Nothing is changed"),
        ({"strike": ["E99"]}, "no evidence 'E99'"),
        ({"rating": "rubbish"}, "Choose from: true"),
        ({"add": ["/etc/hostname"]}, "http(s) URL"),
        ({"add": ["file:///etc/hostname"]}, "http(s) URL"),
        ({"add": [{"text": " "}]}, "It is empty"),
        ({"rating": "true", "author": "Somebody else"}, "unknown field `author`"),
    ],
)
def test_a_bad_revision_is_refused(api, changes, words):
    reply = api.revise(api.check(BRIDGE).json(), **changes)
    assert (reply.status_code, words in reply.json()["detail"]) == (422, True)


def test_a_failed_check_cannot_be_revised_but_can_be_made_again(api):
    api.model.first("judge", error(400, "No."))
    failed = api.check("The ferry is electric.", date="2026-05-01", claimant="The mayor", effort="thorough").json()
    assert (failed["status"], api.revise(failed, rating="true").status_code) == ("failed", 409)
    (again,) = api.finished(api.post(f"/ui/again?run={failed['id']}").json())["checks"]
    assert (again["status"], 'made_by="The mayor" made_on="2026-05-01"' in api.model.calls[-1].prompt) == ("done", True)
    assert api.rows(f"SELECT effort FROM summaries WHERE check_id = '{again['id']}'") == [("thorough",)]


def test_the_last_ratings_come_with_their_pictures(api, tmp_path):
    claim, name = "The harbour is frozen.", "ice, in 1996.jpg"
    first = api.post("/v1/checks", data={"claim": claim, "effort": "fast"}, files={"media": (name, PICTURE)}).json()
    (second,) = api.finished(api.post(f"/ui/again?run={first['id']}").json())["checks"]
    assert api.get("/ui/claim", params={"run": second["id"]}).json()["claim"]["media"] == [name]
    for check, label in ((first, "false"), (second, "true"), (first, "false")):
        api.revise(check, rating=label)
    (tmp_path / "ratings.zip").write_bytes(data := api.get("/v1/ratings").content)
    file = read_claims(tmp_path / "ratings.zip", tmp_path)
    ((rated, gold),) = (pair for pair in zip(file.claims, file.gold, strict=True) if pair[0].text == claim)
    assert (gold.label, [(tmp_path / x).read_bytes() for x in rated.media]) == ("false", [PICTURE])
    assert len(zipfile.ZipFile(io.BytesIO(data)).namelist()) == 2


def test_the_history_is_searched_and_paged(api, monkeypatch):
    claims = ["Die Brücke ist 100% aus Stahl.", "ВЕРЛАНД: мост закрыт.", "أُغلِقَ الجسر."]
    api.finished(api.submit(*claims, effort="fast").json())
    for search, claim in zip(("stahl BRUCKE %", "верланд", "اغلق"), claims, strict=True):
        assert [x["claim"] for x in listed(api, search=search)] == [claim]
    monkeypatch.setattr(history, "SIZE", 2)
    assert [x["claim"] for x in listed(api, offset=1)] == claims[1::-1]


@pytest.mark.parametrize(
    "sample", ["release-0.3/endpoint", "endpoint-format-1", "endpoint-format-3", "endpoint-format-4"]
)
def test_an_earlier_data_folder_lists_all_its_checks_and_they_can_be_revised(tmp_path, sample):
    with closing(sqlite3.connect(unpacked(sample, tmp_path / "data") / "endpoint.sqlite")) as db:
        db.row_factory = sqlite3.Row
        checks = {x["id"] for x in map(dict, db.execute("SELECT * FROM checks")) if not x.get("extracts")}
        jobs = db.execute("SELECT id FROM jobs").fetchall()
    with serving(tmp_path, serve={"retention_days": 1e6}) as api:
        assert (bool(checks), {x["id"] for x in listed(api)} >= checks) == (True, True)
        assert {api.finished(job)["status"] for job in jobs} == {"done"}
        oldest = listed(api)[-1]
        before = api.get(f"/v1/checks/{oldest['id']}").json()
        after = api.revise(oldest, strike=[item["id"] for item in before["evidence"]]).json()
        assert (oldest["claim"], after["verdict"]["label"]) == (before["claim"], "unknown")


def test_checks_follow_a_key_that_gets_a_name_and_keyless_ones_are_not_left_in_silence(tmp_path):
    def hand_over(keys, **more):
        (tmp_path / "keys").write_text(keys)
        settings = ServeSettings(data=str(tmp_path / "data"), keys_file=str(tmp_path / "keys"), **more)
        with open_state(settings) as state:
            warnings = ownership.hand_over(state.database, settings)
            with state.database.transaction() as db:
                query = "SELECT owner FROM checks UNION SELECT owner FROM jobs UNION SELECT owner FROM tickets"
                return warnings, db.exec_driver_sql(query).scalars().all()

    unpacked("release-0.3/endpoint", tmp_path / "data")
    (warning,), owners = hand_over(ADA)
    assert ("3 check(s)" in warning, "--give-checks-to" in warning, owners) == (True, True, [""])
    with pytest.raises(InputError, match="no key is called 'bo'"):
        hand_over(f"ada {ADA}", give_checks_to="bo")
    assert hand_over(f"ada {ADA}", give_checks_to="ada") == ([], ["name ada"])

    (tmp_path / "keys").write_text(BO)
    with serving(tmp_path, serve={"keys_file": tmp_path / "keys", "retention_days": 1e6}) as api:
        Client(api.url, BO).check(BRIDGE, effort="fast")
    assert sorted(hand_over(f"bo {BO}")[1]) == ["name ada", "name bo"]
