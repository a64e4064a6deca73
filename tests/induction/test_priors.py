import numpy as np

from factwright_core.domain.learned import Predictors
from factwright_induction.fingerprints.fingerprint import Case, Cited, Fingerprint
from factwright_induction.predictors.priors import with_priors


def test_a_source_that_is_particular_to_a_claim_comes_before_one_that_every_article_links():
    """One article in ten is about health, and half of those link the clinic. All link the wire."""
    cases, rows = [], []
    for n in range(400):
        domains = ["wire.example", *["clinic.example"] * (n % 20 == 0)]
        fingerprint = Fingerprint(claim_type="other", sources=tuple(Cited(x, "other") for x in domains))
        cases.append(Case(id=str(n), url="", statement="", fingerprint=fingerprint))
        rows.append([n % 10 == 0, n % 10 != 0])
    learned = with_priors(Predictors(embedder=""), cases, np.array(rows, np.float32))
    health, other = (learned.shares("", np.array(vector, np.float32)) for vector in ([1, 0], [0, 1]))
    assert (max(health, key=health.get), max(other, key=other.get)) == ("clinic.example", "wire.example")
