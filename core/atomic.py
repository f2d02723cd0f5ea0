"""Writing so that a crash or a full disk leaves the earlier output whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft path to write a file or a folder to; it takes the place of `target` only if the block ends well."""
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # a pipe or a device cannot be replaced
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.draft-") as scratch:
        draft = Path(scratch) / target.name
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if draft.is_dir() and target.is_dir():
            # A folder cannot be renamed over another, so the earlier one steps aside first.
            earlier = target.rename(Path(scratch) / f"{target.name}.earlier")
            try:
                draft.rename(target)
            except BaseException:
                earlier.rename(target)
                raise
        else:
            draft.replace(target)
