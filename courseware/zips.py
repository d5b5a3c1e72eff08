"""Opens a zip file that somebody uploaded. Nothing in one is trusted, or unpacked onto a disk."""

import io
import zipfile

from courseware.refusals import Invalid, TooLarge

MAX_UNZIPPED = 400_000_000
MAX_MEMBERS = 25_000


def opened(data: bytes, most: int) -> zipfile.ZipFile:
    # Counted before the directory is read, which makes an object of each.
    if len(data) > most or data.count(b"PK\x01\x02") > MAX_MEMBERS:
        raise TooLarge(f"An archive can be at most {most // 10**6} MB, and hold {MAX_MEMBERS:,} files.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED:
        raise TooLarge(f"An archive can hold at most {MAX_UNZIPPED // 10**6} MB once unzipped.")
    if {member.compress_type for member in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        # Python unpacks the other methods with no bound on what one piece gives.
        raise Invalid("The archive is compressed in an unusual way. Zip it again with the default settings.")
    return archive
