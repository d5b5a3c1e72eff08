"""The zip of an exported notebook: a page, and the files beside it."""

import html
import re
import struct
import zipfile
from dataclasses import dataclass
from urllib.parse import unquote

from analytics.digests import digest_of
from courseware import zips
from courseware.refusals import Invalid
from courseware.tables.archives import ERRORS
from labs.format.attachments import Attachment

MAX_BYTES = 100_000_000
MAX_PAGE = 20_000_000
HOST = r"(?:[a-z0-9][a-z0-9-]{0,62}\.){1,8}[a-z]{2,24}"
# Where an export gets Pyodide, marimo and Python packages.
RUNTIME_HOSTS = ("cdn.jsdelivr.net", "wasm.marimo.app", "pypi.org", "files.pythonhosted.org")
MAX_HOSTS = 50
GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"


@dataclass(frozen=True)
class Export:
    data: bytes
    archive: zipfile.ZipFile
    page: zipfile.ZipInfo
    members: dict[str, zipfile.ZipInfo]
    """By their path from the page."""

    @classmethod
    def of(cls, data: bytes) -> "Export":
        archive = zips.opened(data, MAX_BYTES)
        named = {member.filename.replace("\\", "/"): member for member in archive.infolist() if not member.is_dir()}
        top, page = _page_among(list(named))
        members = {name.removeprefix(top): member for name, member in named.items() if name.startswith(top)}
        return cls(data, archive, members[page], members)

    @property
    def title(self) -> str:
        found = re.search(r"(?i)<title>([^<]{1,200})</title>", self._source)
        return " ".join(html.unescape(found[1]).split()) if found else ""

    @property
    def hosts(self) -> list[str]:
        """Those that the notebook's own code names."""
        code = unquote(self._source.partition("<marimo-code")[2].partition("</marimo-code>")[0])
        return sorted(set(re.findall(f"https://({HOST})", code.lower())) - set(RUNTIME_HOSTS))[:MAX_HOSTS]

    @property
    def _source(self) -> str:
        return self.archive.read(self.page).decode(errors="replace")

    def gzipped(self, member: zipfile.ZipInfo) -> bytes:
        """A deflated member's own bytes in gzip's wrapping, so that nothing is unpacked or packed again."""
        start = member.header_offset + 30 + sum(struct.unpack_from("<HH", self.data, member.header_offset + 26))
        ending = struct.pack("<II", member.CRC, member.file_size)
        return b"".join([GZIP_HEADER, memoryview(self.data)[start : start + member.compress_size], ending])


def notebook_from(data: bytes) -> Attachment:
    try:
        export = Export.of(data)
        if export.page.file_size > MAX_PAGE:
            raise Invalid(f"A notebook’s page can be at most {MAX_PAGE // 10**6} MB. Put its data in files beside it.")
        if export.archive.testzip():
            raise zipfile.BadZipFile
    except (*ERRORS, OSError, ValueError):
        raise Invalid("This is not a whole zip file, or it has a password. Zip the exported folder again.") from None
    return Attachment(digest_of(data, "notebook"), "zip", data=data)


def _page_among(names: list[str]) -> tuple[str, str]:
    """Its folder and its name. People zip the folder as often as what is in it, and macOS adds files of its own."""
    pages = [name for name in names if name.lower().endswith(".html") and not re.search(r"(^|/)(\._|__MACOSX/)", name)]
    if not pages:
        raise Invalid("This zip has no index.html. Zip the folder that `marimo export html-wasm` writes.")
    depth = min(name.count("/") for name in pages)
    pages = [name for name in pages if name.count("/") == depth]
    pages = [name for name in pages if name.lower().rpartition("/")[2] == "index.html"] or pages
    if len(pages) > 1:
        raise Invalid(f"This zip has several pages, such as {pages[0]} and {pages[1]}. Zip one notebook at a time.")
    top, slash, page = pages[0].rpartition("/")
    return top + slash, page
