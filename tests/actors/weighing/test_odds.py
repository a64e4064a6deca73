import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.judge.local import spread
from factwright_actors.weighing import odds
from factwright_actors.weighing.odds import Odds
from factwright_actors.weighing.votes import Vote
from factwright_core.domain.labels import SCHEMES
from factwright_core.domain.results import Evidence, Reading

SITES = ["a.example", "b.example", "c.example", "statistics.gov", "facebook.com"]


def vote(site, quote=None, **shares):
    item = Evidence(id="E1", kind="page", url=f"https://{site}/1", quote=quote or site.replace(".", ""))
    return Vote(item, Reading(bearing=1), **shares)


SHARE = st.floats(0, 1)
VOTES = st.lists(
    st.builds(vote, st.sampled_from(SITES), support=SHARE, refute=SHARE, denial=SHARE, mixed=SHARE, hearsay=SHARE),
    max_size=6,
)


@given(st.lists(VOTES, max_size=3), st.sampled_from(sorted(SCHEMES)))
def test_any_votes_give_a_distribution_that_is_never_certain_of_a_side(parts, scheme):
    found = odds.of_claim([odds.of_statement(votes) for votes in parts])
    for shares in (dataclasses.astuple(found), spread(SCHEMES[scheme], found).values()):
        assert (sum(shares), min(shares) > -1e-9) == (pytest.approx(1), True)
    assert max(found.true, found.false) < 1


@given(st.lists(VOTES, min_size=1, max_size=3))
def test_a_claim_is_no_likelier_than_its_weakest_part(parts):
    each = [odds.of_statement(votes) for votes in parts]
    assert odds.of_claim(each).true <= min(x.true for x in each)


def test_a_true_part_and_a_false_part_are_a_mixture():
    assert odds.of_claim([Odds(true=1), Odds(false=1)]) == Odds(mixed=1)


def test_a_source_counts_once_and_so_do_its_copies():
    story = "The mayor of Skarne has left office, her spokesman says."
    one = odds.independent([vote("a.example", x, support=0.9) for x in ("one", "two")])
    copies = odds.independent([vote(site, story, support=0.9) for site in SITES])
    several = odds.independent([vote(site, support=0.9) for site in SITES])
    assert (len(one), len(copies), len(several)) == (1, 1, 5)


def test_support_is_as_sure_as_its_sources_standing():
    paper, record, post = (odds.of_statement([vote(site, support=0.95)]).true for site in SITES[2:])
    assert post < paper < 0.9 < record


@given(st.integers(1, 30), st.floats(0, 0.49))
def test_hesitant_readings_never_add_up_to_a_side(count, share):
    found = odds.of_statement([vote(f"s{n}.example", refute=share) for n in range(count)])
    assert found.false < found.unknown


def test_false_is_sure_only_when_two_sources_clearly_say_so():
    one, hesitant, two = (
        odds.of_statement([vote(SITES[0], denial=0.9), vote(SITES[1], refute=share)]).false for share in (0, 0.4, 0.8)
    )
    assert max(one, hesitant) < 0.9 < two
