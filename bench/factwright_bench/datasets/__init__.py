"""Claim files, as people save them and as data sets publish them."""

from factwright_bench.datasets.claim_file import ClaimFile
from factwright_bench.datasets.dates import parse_date
from factwright_bench.datasets.reader import read_claims

__all__ = ["ClaimFile", "parse_date", "read_claims"]
