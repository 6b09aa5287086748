"""Reads text as editors and spreadsheets save it."""

import re
from pathlib import Path

from rulewright.language.limits import Limits, exceeded
from rulewright.language.problems import Fault

from . import shipped

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "cp1252", *_WIDE)
_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".md", ".txt")
_SAVE_AGAIN = "save it as plain text, in UTF-8"


def is_table_file(name: str) -> bool:
    return name.lower().endswith(_TABLE_ENDINGS)


def read_bytes(path: Path, limits: Limits) -> bytes:
    try:
        if path.is_dir():
            raise Fault("this is a folder, not a file", "name a file in it", "unreadable")
        with path.open("rb") as file:
            data = file.read(limits.file_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise Fault(f"the file cannot be read: {cause}", "check its name and where it is", "unreadable") from None
    if len(data) > limits.file_bytes:
        raise exceeded(limits, "file_bytes")
    return data


def decode(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")):
        raise Fault("this is a word processor's or a spreadsheet's file, not plain text", _SAVE_AGAIN, "encoding")
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        message = f"line {line} holds bytes that are not text in the file's encoding"
        raise Fault(message, _SAVE_AGAIN, "encoding") from None


def text_of(path: Path, data: bytes) -> str:
    """A bundled file is known to be UTF-8, which saves starting chardet."""
    is_bundled = shipped.bundled_name(path) or path in shipped.bundled_fights().values()
    return data.decode() if is_bundled else decode(data)


def tidy(text: str) -> str:
    """Plain line ends and plain spaces, as if typed in a code editor."""
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else re.sub("[\xa0\u2007\u202f]", " ", text)
