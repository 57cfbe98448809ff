"""Finds and erases contacts in files, told apart by content: text, workbooks, gzip and Parquet."""

import codecs
import gzip
import html
import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, BadZipFile, ZipFile

import polars as pl

from scrape_assets.core.encoding import detect_encoding
from scrape_assets.core.files import replacing
from scrape_assets.pipeline.erasure.names_in_files import row_without_names, without_names
from scrape_assets.pipeline.erasure.shared_strings import SHEET, STRINGS, SharedStrings
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.contacts import Contact, blocklist_of
from scrape_assets.suppression.frames import holding, redact_json, redact_value
from scrape_assets.suppression.hints import hinted_lines, hints_of
from scrape_assets.suppression.people import has_people

_BLOCK_CHARACTERS = 1 << 20
_ZIP, _GZIP, _PARQUET = b"PK\x03\x04", b"\x1f\x8b", b"PAR1"
# Old Excel, OpenStreetMap PBF, and the compressions that no source reads.
_OPAQUE = re.compile(
    rb"\xd0\xcf\x11\xe0|.{4}\n\tOSMHeader|BZh9|\xfd7zXZ|7z\xbc|\x28\xb5/\xfd", re.S
)
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_LINE = re.compile(r"([^\n]+)")
_CELL = re.compile(r'([^,;\t"\r\n]+)')
# An element's text, or an attribute that could be a link and not a row number.
_XML_TEXT = re.compile(r'((?<=>)[^<]+|(?<==")[^"<:@.]*+[:@.][^"<]*)')
_WORKBOOK_PART = re.compile(rb"<(\w+:|)(worksheet|sst)\b")


class UnsearchableError(Exception):
    """The file is in a format that cannot be searched, or is damaged."""


def file_holds(path: Path, contacts: Blocklist) -> bool:
    with _searching(path) as file:
        return any(holding(texts, contacts).any() for texts in _texts(file)) or (
            has_people(contacts) and _names_person(file, contacts)
        )


def file_mentions(path: Path, contacts: Sequence[Contact]) -> bool:
    """Far quicker than `file_holds`, since the contacts are known by more than their hashes.

    A file that cannot be searched may mention anything.
    """
    if not contacts:
        return False
    hints, wanted = hints_of(contacts), blocklist_of(contacts)
    with suppress(UnsearchableError), _searching(path) as file:
        return any(holding(hinted_lines(texts, hints), wanted).any() for texts in _texts(file))
    return True


@contextmanager
def _searching(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise UnsearchableError from error


def _names_person(file: IO[bytes], contacts: Blocklist) -> bool:
    file.seek(0)
    head = _head(file)
    if head.startswith(_ZIP):
        with ZipFile(file) as archive:
            return _shared_strings(archive, contacts).name_somebody or any(
                _names_person(part, contacts) for part in _members(archive)
            )
    if head.startswith(_GZIP):
        return _names_person(cast(IO[bytes], gzip.GzipFile(fileobj=file)), contacts)
    if head.startswith(_PARQUET):
        rows = pl.read_parquet(file).iter_rows()
        return any(row_without_names(row, contacts) != list(row) for row in rows)
    return any(
        without_names(block, _opening(head), contacts) != block for block in _blocks(file, head)
    )


def _members(archive: ZipFile) -> Iterator[IO[bytes]]:
    for member in archive.infolist():
        with archive.open(member) as part:
            yield part


def _shared_strings(archive: ZipFile, contacts: Blocklist) -> SharedStrings:
    def blocks_of(kind: str) -> Iterator[str]:
        for part in _members(archive):
            if _workbook_part(head := _head(part))[1] == kind:
                yield from _blocks(part, head)

    return SharedStrings(blocks_of, contacts)


def _workbook_part(head: bytes) -> tuple[str, str]:
    """Its namespace's prefix and its kind. Both are empty for any other file."""
    if found := _WORKBOOK_PART.search(head):
        return found[1].decode(), STRINGS if found[2] == b"sst" else SHEET
    return "", ""


def erase_in_file(path: Path, contacts: Blocklist) -> None:
    """Replace the file, in one step, by one of the same format that lacks the contacts."""
    with replacing(path) as draft, path.open("rb") as source, draft.open("wb") as target:
        _copy_redacted(source, target, contacts)


def _head(file: IO[bytes]) -> bytes:
    head = file.read(4096)
    file.seek(0)
    return head


def _texts(file: IO[bytes]) -> Iterator[pl.Series]:
    head = _head(file)
    if _OPAQUE.match(head):
        raise UnsearchableError
    if head.startswith(_ZIP):
        with ZipFile(file) as archive:
            for part in _members(archive):
                yield from _texts(part)
    elif head.startswith(_GZIP):
        yield from _texts(cast(IO[bytes], gzip.GzipFile(fileobj=file)))
    elif head.startswith(_PARQUET):
        from pyarrow.parquet import ParquetFile

        for batch in ParquetFile(file).iter_batches():
            for column in batch.columns:
                yield from _leaves(pl.Series(column))
    else:
        for block in _blocks(file, head):
            yield _series([block])


def _copy_redacted(
    source: IO[bytes], target: IO[bytes], contacts: Blocklist, shared: SharedStrings | None = None
) -> None:
    head = _head(source)
    if head.startswith(_ZIP):
        with ZipFile(source) as old, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as new:
            shared = _shared_strings(old, contacts) if has_people(contacts) else None
            for member in old.infolist():
                large = member.file_size > ZIP64_LIMIT // 2
                with (
                    old.open(member) as part,
                    new.open(member.filename, "w", force_zip64=large) as copy,
                ):
                    _copy_redacted(part, copy, contacts, shared)
    elif head.startswith(_GZIP):
        with gzip.GzipFile("", "wb", fileobj=target) as packed:
            unpacked = gzip.GzipFile(fileobj=source)
            _copy_redacted(cast(IO[bytes], unpacked), cast(IO[bytes], packed), contacts)
    elif head.startswith(_PARQUET):
        _copy_parquet(source, target, contacts)
    else:
        blocks = _blocks(source, head)
        if shared:
            blocks = shared.without_names(_workbook_part(head)[1], blocks)
        _copy_text(blocks, target, head, contacts)


def _leaves(column: pl.Series) -> Iterator[pl.Series]:
    if isinstance(column.dtype, pl.Struct):
        for field in column.struct.unnest().iter_columns():
            yield from _leaves(field)
    elif isinstance(column.dtype, pl.List | pl.Array):
        yield from _leaves(column.explode())
    elif column.dtype.is_integer() or column.dtype in (pl.String, pl.Categorical, pl.Enum):
        yield column.cast(pl.String)


def _copy_parquet(source: IO[bytes], target: IO[bytes], contacts: Blocklist) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile, ParquetWriter

    table = ParquetFile(source)
    schema = table.schema_arrow
    with ParquetWriter(target, schema, compression="zstd") as writer:
        for whole in table.iter_batches():
            batch = whole
            if has_people(contacts):
                rows = (row_without_names(row.values(), contacts) for row in whole.to_pylist())
                batch = pa.record_batch(list(map(list, zip(*rows, strict=True))), schema=schema)
            columns = [
                pa.array([redact_value(each, contacts) for each in column.to_pylist()], column.type)
                if any(holding(texts, contacts).any() for texts in _leaves(pl.Series(column)))
                else column
                for column in batch.columns
            ]
            writer.write_batch(pa.record_batch(columns, schema=schema))


def _encoding(head: bytes) -> tuple[str, str]:
    """A codec and error handler that give back every byte as it was, whatever the code page."""
    # chardet does not say which byte order a mark stands for.
    marked = (name for name in _WIDE if head.startswith("\ufeff".encode(name)))
    name = next(marked, None) or detect_encoding(io.BytesIO(head), pages=())
    return (name, "surrogatepass") if name in _WIDE else ("utf-8", "surrogateescape")


def _opening(head: bytes) -> str:
    return head.decode(_encoding(head)[0], "ignore").lstrip("\ufeff \t\r\n")[:1]


def _blocks(file: IO[bytes], head: bytes) -> Iterator[str]:
    """The text, cut between lines or before a tag, where no contact can be split."""
    codec, errors = _encoding(head)
    decoder = codecs.getincrementaldecoder(codec)(errors)
    boundary = "<" + "".join(_workbook_part(head)) if _opening(head) == "<" else "\n"
    pending = io.StringIO(newline="")
    while data := file.read(_BLOCK_CHARACTERS):
        before, found, after = decoder.decode(data).rpartition(boundary)
        if found:
            yield pending.getvalue() + before
            pending = io.StringIO(newline="")
        pending.write(found + after)
    yield pending.getvalue() + decoder.decode(b"", final=True)


def _copy_text(blocks: Iterator[str], target: IO[bytes], head: bytes, contacts: Blocklist) -> None:
    def in_cell(cell: str) -> str:
        return contacts.remainder(cell) or ""

    def in_xml(text: str) -> str:
        return html.escape(in_cell(html.unescape(text)))

    def in_json(line: str) -> str:
        return redact_json(line, contacts)

    syntax = {"<": (_XML_TEXT, in_xml), "{": (_LINE, in_json), "[": (_LINE, in_json)}
    pattern, redact = syntax.get(_opening(head), (_CELL, in_cell))
    for whole in blocks:
        block = without_names(whole, _opening(head), contacts) if has_people(contacts) else whole
        if holding(_series([block]), contacts).any():
            block = _redact_pieces(block, pattern, redact, contacts)
            # The syntax was guessed, so a plain-text pass removes any contact that is left.
            if pattern is not _XML_TEXT:
                block = _redact_pieces(block, _LINE, contacts.redact, contacts)
        target.write(block.encode(*_encoding(head)))


def _redact_pieces(
    text: str, pattern: re.Pattern[str], redact: Callable[[str], str], contacts: Blocklist
) -> str:
    pieces = pattern.split(text)
    for index in holding(_series(pieces[1::2]), contacts).arg_true():
        pieces[2 * index + 1] = redact(pieces[2 * index + 1])
    return "".join(pieces)


def _series(texts: list[str]) -> pl.Series:
    # polars takes only whole characters, and a byte of a legacy code page is none.
    whole = [text if text.isascii() else text.encode(errors="replace").decode() for text in texts]
    return pl.Series(whole, dtype=pl.String)
