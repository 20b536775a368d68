"""Moving finished results into place, without losing anything of the user's."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from serank.errors import InputError
from serank.files.datasets import checksum
from serank.workflow.execute import is_edited


def refuse_to_overwrite(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Stop if writing `targets` would destroy an input or an edited notebook."""
    inputs = list(inputs)
    for target in filter(Path.exists, targets):
        if any(map(target.samefile, inputs)):
            raise InputError(
                f"{target} is an input and would be overwritten. Choose another --out."
            )
        if target.is_dir():
            raise InputError(f"{target} is a folder, where a file must go. Choose another --out.")
        if target.suffix == ".ipynb" and is_edited(target):
            raise InputError(
                f"{target} has been edited and would be overwritten. "
                "Rename it to keep your changes, or choose another --out."
            )


def publish(files: Mapping[str, Path], out: Path, record: Path, inputs: Iterable[Path]) -> None:
    """Copy `files`, keyed by their place under `out`, and note in `record` what was written.

    A file that the last record lists and this run did not make is out of date. It is removed,
    unless it has been changed since or is now an input.
    """
    inputs = list(inputs)
    refuse_to_overwrite((out / place for place in files), inputs)
    written = {place: checksum(source) for place, source in files.items()}
    changed = [place for place in files if checksum(out / place) != written[place]]
    drafts = {(out / place).with_name(f".{Path(place).name}.new"): place for place in changed}
    try:
        # Copying can fail and renaming hardly can, so every copy comes first.
        for draft, place in drafts.items():
            draft.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(files[place], draft)
        for draft, place in drafts.items():
            draft.replace(out / place)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)
    for place, earlier in recorded(record).items():
        path = out / place
        is_ours = checksum(path) == earlier and path.resolve().is_relative_to(out.resolve())
        if place not in files and is_ours and not any(map(path.samefile, inputs)):
            path.unlink()
    record.parent.mkdir(parents=True, exist_ok=True)
    draft = record.with_suffix(".new")
    draft.write_text(json.dumps(written, indent=1, sort_keys=True), encoding="utf-8")
    draft.replace(record)


def recorded(record: Path) -> dict[str, str]:
    """The checksum of each file that the last run wrote."""
    return json.loads(record.read_bytes()) if record.exists() else {}
