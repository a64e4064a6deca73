"""How callers share something that is limited."""

import math
from collections import Counter
from typing import TypeVar

T = TypeVar("T")


def has_room(held: Counter[T], caller: T, wanted: int, capacity: int) -> bool:
    """Anyone may take what is free. When nothing is, a caller still gets an equal share with those who hold some.

    So a lone caller can use everything and yet shuts nobody out, and nothing that was granted is taken back.
    """
    share = math.ceil(capacity / len({caller, *+held}))
    return held.total() + wanted <= capacity or held[caller] + wanted <= share
