"""Keeps the archive's snapshot, which its actor indexes, up with the user's files."""

import logging

from factwright_core.errors import InputError
from factwright_core.messages import wire
from factwright_core.settings import Settings
from factwright_providers.index import archive_snapshot


def refresh(settings: Settings) -> None:
    """Reads the files again if any has changed. Blocks."""
    if not settings.archive:
        return
    from factwright_formats.fact_checks import archive_files  # slow to import

    try:
        stats = {str(file): file.stat() for file in archive_files.files(settings.archive)}
    except OSError as error:
        raise InputError(f"archive: {error.filename}: {error.strerror}.") from None
    stamp = wire.digest(wire.encode({name: (x.st_size, x.st_mtime_ns, x.st_ctime_ns) for name, x in stats.items()}))
    if stamp != archive_snapshot.stamp(settings):
        checks, warnings = archive_files.read_archive(settings.archive)
        archive_snapshot.write(settings, stamp, checks)
        for warning in warnings:
            logging.getLogger("factwright").warning("%s", warning)
