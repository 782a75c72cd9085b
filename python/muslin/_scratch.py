"""A place for results that are asked for without a file."""

import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path


class Scratch:
    """A folder that is made when it is first needed, and lasts as long as this object."""

    @cached_property
    def folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="muslin-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder
