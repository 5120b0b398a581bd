"""A text file as UTF-8 bytes, however it is compressed and encoded."""

import codecs
import gzip
import io
import struct
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

import pyarrow as pa

from evalgui.messages import InputError, quoted
from evalgui.progress import Progress, unwatched
from evalgui.tables import limits
from evalgui.tables.access import first_bytes


def codec_name(encoding: str | None) -> str:
    """Python's name for the encoding."""
    try:
        name = codecs.lookup(encoding or "utf-8").name
        "a".encode(name)  # refuses codecs that are not for text, such as zip
    except (LookupError, ValueError) as error:
        raise InputError(
            "unknown_encoding",
            "There is no encoding named {name}; choose one such as utf-8, gb18030 or utf-16.",
            option="--encoding",
            name=quoted(encoding),
        ) from error
    return "utf-8" if name == "utf-8-sig" else name


def is_gzipped(path: Path) -> bool:
    return first_bytes(path, 2) == b"\x1f\x8b"


def _check_expansion(path: Path) -> None:
    """Follow a start that expands suspiciously, to refuse the file before its rows fill the memory."""
    size = path.stat().st_size
    with path.open("rb") as stored, gzip.GzipFile(fileobj=stored) as file:
        while file.read(4 * limits.MEGABYTE) and file.tell() > limits.MOST_EXPANSION * stored.tell():
            limits.check_unpacked(path.name, size, file.tell())


def check_utf8(data: bytes) -> None:
    if data.isascii():
        return
    # Arrow checks several times faster than Python decodes, and lets other threads run meanwhile.
    offsets = pa.py_buffer(struct.pack("=qq", 0, len(data)))
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)]).validate(full=True)
    except pa.ArrowInvalid:
        data.decode()


@dataclass(frozen=True)
class Text:
    """Text in a file or in memory. Offsets count UTF-8 bytes, a byte-order mark included."""

    name: str
    origin: Path | bytes
    encoding: str = "utf-8"
    gzipped: bool = False

    @classmethod
    def of_file(cls, path: Path, encoding: str | None) -> "Text":
        text = cls(path.name, path, codec_name(encoding), is_gzipped(path))
        if text.gzipped:
            _check_expansion(path)
        return text

    @property
    def seekable(self) -> bool:
        return self.encoding == "utf-8" and not self.gzipped

    def stored(self) -> BinaryIO:
        return self.origin.open("rb") if isinstance(self.origin, Path) else io.BytesIO(self.origin)

    def chunks(self, size: int, progress: Progress = unwatched) -> Generator[bytes]:
        """The text in pieces. Bytes that are stored as UTF-8 are passed on unchecked."""
        with self.stored() as stored:
            stored_size = max(stored.seek(0, io.SEEK_END), 1)
            stored.seek(0)
            file = cast(BinaryIO, gzip.GzipFile(fileobj=stored)) if self.gzipped else stored
            decoder = codecs.getincrementaldecoder(self.encoding)()
            while chunk := file.read(size):
                limits.check_unpacked(self.name, stored_size, file.tell())
                progress(min(stored.tell() / stored_size, 1))
                yield chunk if self.encoding == "utf-8" else decoder.decode(chunk).encode()
            decoder.decode(b"", final=True)

    def whole(self, progress: Progress = unwatched) -> bytes:
        """Return all the text, checked and without a byte-order mark."""
        if isinstance(self.origin, Path):
            limits.check_in_memory(self.name, self.origin.stat().st_size)
        gathered = io.BytesIO()
        with closing(self.chunks(4 * limits.MEGABYTE, progress)) as chunks:
            for chunk in chunks:
                gathered.write(chunk)
                limits.check_in_memory(self.name, gathered.tell())
        data = gathered.getvalue().removeprefix(codecs.BOM_UTF8)
        check_decoded(data)
        return data

    def estimated_size(self) -> int:
        """The bytes of all the text, going by its start where it is compressed or in another encoding."""
        with self.stored() as stored:
            stored_size = stored.seek(0, io.SEEK_END)
        if self.seekable:
            return stored_size
        shares: list[float] = []
        with closing(self.chunks(4 * limits.MEGABYTE, shares.append)) as chunks:
            start = next(chunks, b"")
        return int(len(start) / shares[0]) if shares else 0


def check_decoded(start: bytes) -> None:
    """Raise UnicodeError unless the start of a file is text."""
    check_utf8(start)
    # UTF-16 without its mark is often valid UTF-8, with a zero byte beside every digit.
    first = start[:4096].rstrip(b"\0")
    if first.count(b"\0") * 20 > len(first):
        raise UnicodeError("zero bytes in text")
