"""How much is read. Each limit is far above real use, and is checked before the work."""

import zipfile
from typing import BinaryIO

from patentriage.errors import UserError

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000  # DOCX and XLSX files are ZIP archives
MAX_ROWS = 2_000_000
MAX_PAGES = 5_000
MAX_CHARACTERS = 5_000_000  # of one document or abstract


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"The file is over the limit of {MAX_BYTES // 10**6} MB. Split it.")


def archive_members(file: BinaryIO, name: str) -> list[str]:
    """The names in a ZIP archive that is safe to unpack."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UserError(f"{name} is damaged or incomplete. Save it again.") from error
    file.seek(0)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise UserError(f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB.")
    return [member.filename for member in members]
