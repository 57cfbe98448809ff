"""Files in the age format (age-encryption.org), locked with a passphrase."""

from pathlib import Path
from typing import IO

import age

from scrape_assets.core.errors import InputError, os_errors

_MAGIC = b"age-encryption.org/"
# The library asks for more memory than Python's scrypt gives above this. `age` itself uses 18.
_MOST_WORK = 20


def is_encrypted(path: Path) -> bool:
    with os_errors(InputError, f"cannot read {path}"), path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def encrypt(plain: IO[bytes], path: Path, passphrase: str) -> None:
    with path.open("wb") as file:
        age.encrypt_file(plain, file, [age.ScryptRecipient(passphrase)])


def decrypt(path: Path, plain: IO[bytes], passphrase: str) -> None:
    try:
        with path.open("rb") as file:
            age.decrypt_file(file, plain, [age.ScryptIdentity(passphrase, _MOST_WORK)])
    except age.NoIdentityMatchError as error:
        raise InputError(f"cannot open {path}: {error.errors[0]}") from None
    except ValueError as error:
        raise InputError(f"{path} is damaged or cut short: {error}") from None
