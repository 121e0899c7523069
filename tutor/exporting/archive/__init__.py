"""A whole notebook as a zip file that imports back. `docs/formats.md` describes the file."""

from tutor.exporting.archive.container import SUFFIX, is_archive
from tutor.exporting.archive.packing import write_archive
from tutor.exporting.archive.restoring import Restored, preview_archive, restore_archive

__all__ = ["SUFFIX", "Restored", "is_archive", "preview_archive", "restore_archive", "write_archive"]
