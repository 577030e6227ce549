"""Overwrite with zeros all the space in an SQLite file that holds no row.

`secure_delete` blanks a row where it lies, but not the copies that SQLite left behind when it moved
the row between pages, or when it took back a transaction. Only unused bytes are written, so the
database is whole at every moment. The layout is that of https://www.sqlite.org/fileformat.html.
"""

import os
import struct
from io import FileIO
from pathlib import Path

_FILE_HEADER = 100
_FREE_LIST_AT = 32
_TREE_HEADERS = {2: 12, 5: 12, 10: 8, 13: 8}
"""The length of a header, by the first byte of a table's or an index's page."""
_TREE_HEADER = struct.Struct(">xHHH")
_FREE_BLOCK = struct.Struct(">HH")
_TRUNK = struct.Struct(">II")
_LOCKS_AT = 2**30
"""The page here holds nothing, and Windows refuses to read it while the file is locked."""
MOST_PAGES = 2**25 - 1
"""Any other page begins with a page's number. Up to this, its first byte is below a tree's."""


class UnexpectedLayoutError(Exception):
    """The file is damaged, so what seems unused may not be."""


def blank_unused(path: Path, page_size: int) -> None:
    """The caller must hold the exclusive lock of a database with a journal and no auto-vacuum."""
    zeros, page = memoryview(bytes(page_size)), bytearray(page_size)
    with FileIO(path, "r+") as file:
        free = _free_pages(file, page_size)
        for offset in range(0, path.stat().st_size, page_size):
            if offset == _LOCKS_AT:
                continue
            file.seek(offset)
            file.readinto(page)
            if offset in free:
                spaces = [(free[offset], page_size)]
            else:
                spaces = _between_rows(page, 0 if offset else _FILE_HEADER)
            for start, end in spaces:
                if not page.startswith(zeros[: end - start], start):
                    file.seek(offset + start)
                    file.write(zeros[: end - start])
        os.fsync(file)


def _free_pages(file: FileIO, page_size: int) -> dict[int, int]:
    """Where each lies, and how many of its bytes are in use: a trunk lists other free pages."""
    file.seek(_FREE_LIST_AT)
    (trunk, total), free = _TRUNK.unpack(file.read(_TRUNK.size)), dict[int, int]()
    while trunk:
        offset = file.seek((trunk - 1) * page_size)
        page = file.read(page_size)
        _expect(offset not in free and len(page) == page_size)
        trunk, count = _TRUNK.unpack_from(page)
        free[offset] = _TRUNK.size + 4 * count
        _expect(free[offset] <= page_size)
        leaves = struct.unpack_from(f">{count}I", page, _TRUNK.size)
        free |= {(leaf - 1) * page_size: 0 for leaf in leaves}
    _expect(len(free) == total)
    return free


def _between_rows(page: bytearray, header_at: int) -> list[tuple[int, int]]:
    """The gap between a tree page's pointers and its rows, and the free blocks among those."""
    if not (header := _TREE_HEADERS.get(page[header_at])):
        return []
    block, rows, rows_at = _TREE_HEADER.unpack_from(page, header_at)
    start, end = header_at + header + 2 * rows, rows_at or len(page)
    _expect(start <= end <= len(page))
    spaces = [(start, end)]
    while block:
        _expect(end <= block <= len(page) - _FREE_BLOCK.size)
        following, size = _FREE_BLOCK.unpack_from(page, block)
        start, end, block = block + _FREE_BLOCK.size, block + size, following
        _expect(start <= end <= len(page))
        spaces.append((start, end))
    return spaces


def _expect(holds: bool) -> None:
    if not holds:
        raise UnexpectedLayoutError
