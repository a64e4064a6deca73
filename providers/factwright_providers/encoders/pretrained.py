"""Loading a model from Hugging Face or a folder."""

import contextlib
import gc
from collections.abc import Callable, Iterator
from typing import Any


def load_cached_first(load: Callable[..., Any], name: str, **options: object) -> Any:
    """Calls a library's `load` without its progress bars, and with the network only if the files are not here."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError, TypeError):
        return load(name, **options)


@contextlib.contextmanager
def without_collection() -> Iterator[None]:
    """Loading makes millions of objects that stay, and a quarter of its time would go on searching them for garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
