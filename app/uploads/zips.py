"""Open a zip safely. Nothing in it is ever written to the disk."""

import zlib
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cnncore import InputError

from .. import limits

DIRECTORY_ENTRY = b"PK\x01\x02"
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def open_zip(file: IO[bytes]) -> ZipFile:
    # Opening reads every entry into memory, so count them first.
    file.seek(0)
    entries = sum(chunk.count(DIRECTORY_ENTRY) for chunk in iter(lambda: file.read(2**20), b""))
    limits.ZIP_ENTRIES.check(entries, "the zip has", "use fewer files")
    try:
        try:
            archive = ZipFile(file, metadata_encoding="utf-8")  # macOS writes it without saying so
        except UnicodeDecodeError:
            archive = ZipFile(file)
    except DAMAGE:
        raise InputError(
            "the body must be a zip of class folders or an .npz, and is neither"
        ) from None
    # No entry can be read beyond its declared size, so this total is what stops a zip bomb.
    total = sum(entry.file_size for entry in archive.infolist())
    limits.UNZIPPED.check(total, "unzipped, the file would be", "use fewer or smaller pictures")
    return archive


def open_entry(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise InputError("it is encrypted; zip it without a password")
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("it uses an unusual compression; zip it with the standard one, Deflate")
    return archive.open(entry)


def read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.file_size > limits.BODY.most:
        raise InputError(limits.BODY.refusal("the file is too large", "scale it down"))
    try:
        with open_entry(archive, entry) as stream:
            return stream.read(entry.file_size)
    except InputError:
        raise
    except DAMAGE:
        raise InputError("it is damaged inside the zip") from None
