"""litellm, which takes seconds to import, and what its table says of a model."""

import functools
import logging
import warnings
from typing import Any

from factwright_core.runtime.telemetry import disable_telemetry


@functools.cache
def litellm() -> Any:
    disable_telemetry()
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel(logging.ERROR)  # it warns of each of our own parameters that it drops
    warnings.filterwarnings("ignore", "Items? .* on TypedDict class")  # pydantic, about litellm's own types
    return litellm


def listing(model: str) -> dict[str, Any]:
    """Empty for a model that is not in the table."""
    table = litellm().model_cost
    return dict(table.get(model) or table.get(model.partition("/")[2]) or {})
