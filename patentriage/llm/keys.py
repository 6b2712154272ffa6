"""API keys. Each belongs to one address, and is sent to no other."""

import os
import re
from dataclasses import dataclass, field

from patentriage.errors import UserError
from patentriage.llm.endpoint import PROVIDERS, Endpoint, normal_url

KEYRING_SERVICE = "patentriage"


@dataclass(frozen=True)
class Key:
    secret: str = field(repr=False)
    source: str


def is_taken_by(endpoint: Endpoint) -> bool:
    """Bedrock uses AWS's own credentials, and a model in this process needs none."""
    return endpoint.service.adapter in ("claude", "chat")


def is_needed_by(endpoint: Endpoint) -> bool:
    return endpoint.is_providers_own and bool(endpoint.service.key_variables)


def variables(endpoint: Endpoint) -> list[str]:
    """The environment variables whose key is meant for this address."""
    names = ["PATENTRIAGE_API_KEY"] if _names(endpoint, "PATENTRIAGE_BASE_URL") else []
    for provider in PROVIDERS.values():
        if _names(endpoint, provider.url_variable, provider.url):
            names += provider.key_variables
    return names


def _names(endpoint: Endpoint, variable: str, default: str = "") -> bool:
    try:
        return normal_url(os.environ.get(variable) or default) == endpoint.url
    except UserError:
        return False


def find(endpoint: Endpoint) -> Key | None:
    for name in variables(endpoint):
        if secret := os.environ.get(name, "").strip():
            return Key(checked(secret, name), name)
    import keyring

    try:
        stored = keyring.get_password(KEYRING_SERVICE, endpoint.url)
    except keyring.errors.KeyringError:
        return None
    return Key(stored, "system keyring") if stored else None


def require(endpoint: Endpoint) -> str | None:
    """The key to send. A server of the user's own may need none."""
    key = find(endpoint)
    if key is None and is_needed_by(endpoint):
        raise UserError(
            f"There is no key for {endpoint.url}. Run `patentriage auth login --llm "
            f"{endpoint.name}`, or {how_to_supply(endpoint)}."
        )
    return key.secret if key else None


def how_to_supply(endpoint: Endpoint) -> str:
    if names := variables(endpoint):
        return f"set the environment variable {names[0]}"
    return f"set PATENTRIAGE_BASE_URL to {endpoint.url} and PATENTRIAGE_API_KEY to the key"


def checked(secret: str, source: str) -> str:
    # The HTTP library would refuse such a header, and quote it.
    if not re.fullmatch(r"[!-~]+", secret):
        raise UserError(f"{source} holds a space or another character that no key has.")
    return secret


def store(endpoint: Endpoint, secret: str) -> bool:
    """False if there is no working keyring."""
    import keyring

    try:
        keyring.set_password(KEYRING_SERVICE, endpoint.url, secret)
        # One backend accepts a key and keeps nothing.
        return keyring.get_password(KEYRING_SERVICE, endpoint.url) == secret
    except keyring.errors.KeyringError:
        return False


def forget(endpoint: Endpoint) -> bool:
    """False if no key was stored."""
    import keyring

    try:
        if keyring.get_password(KEYRING_SERVICE, endpoint.url) is None:
            return False
    except keyring.errors.NoKeyringError:
        return False
    except keyring.errors.KeyringError as error:
        raise UserError(f"The system keyring could not be opened: {error}") from error
    keyring.delete_password(KEYRING_SERVICE, endpoint.url)
    return True
