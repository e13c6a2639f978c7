"""Find the class folders in a zip, as Windows and macOS make them."""

from functools import partial
from unicodedata import normalize
from zipfile import ZipFile, ZipInfo

from .collection import Skipped
from .pictures import PictureFile
from .zips import read_entry

DEEPEST_PATH = 32
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["test", "testing"], "test"),
    **dict.fromkeys(["val", "valid", "validation"], "validation"),
}

Entry = tuple[ZipInfo, list[str]]


def class_folders(archive: ZipFile, skipped: Skipped) -> list[PictureFile]:
    entries = _without_wrappers(_without_clutter(archive, skipped))
    # "train/1.png" is a picture of a train; only "train/cat/1.png" is a split.
    splits = [SPLITS.get(path[0].casefold()) if len(path) > 2 else None for _, path in entries]
    test = "test" if "test" in splits else "validation"
    files, spellings = [], dict[str, str]()
    for (entry, path), split in zip(entries, splits, strict=True):
        name = "/".join(path)
        if len(path) == 1 or (any(splits) and len(path) == 2 and path[0].casefold() in SPLITS):
            skipped.add(name, "it is not in a class's folder")
        elif split == "validation" != test:
            skipped.add(name, "validation examples are not used when there are test examples")
        else:
            folder = path[1] if split else path[0]
            label = spellings.setdefault(folder.casefold(), folder[:200])
            files.append(
                PictureFile(name, label, split == test, partial(read_entry, archive, entry))
            )
    return sorted(files, key=lambda file: (file.label.casefold(), file.name))


def _without_clutter(archive: ZipFile, skipped: Skipped) -> list[Entry]:
    entries = []
    for entry in archive.infolist():
        name = normalize("NFC", entry.filename).replace("\\", "/")
        if name.count("/") > DEEPEST_PATH:
            skipped.add(name[:200], f"it lies more than {DEEPEST_PATH} folders deep")
            continue
        path = [part for part in name.split("/") if part not in ("", ".")]
        if not path or name.endswith("/"):
            continue
        if any(part.startswith(".") or part.casefold() in CLUTTER for part in path):
            skipped.add(name, "it is a hidden or system file")
        else:
            entries.append((entry, path))
    return entries


def _without_wrappers(entries: list[Entry]) -> list[Entry]:
    """Drop the outer folders that every class shares."""
    folders = [path[:-1] for _, path in entries]
    depth = 0
    while len({path[depth] for path in folders if len(path) > depth}) == 1:
        if not any(len(path) > depth + 1 for path in folders):
            break
        depth += 1
    return [(entry, path[min(depth, len(path) - 1) :]) for entry, path in entries]
