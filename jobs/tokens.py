"""Secrets that are handed out once. Only their digests are stored."""

import hashlib
import secrets


def new() -> str:
    return secrets.token_urlsafe(32)


def digest(token: str) -> str:
    """A token is too long to guess, so a quick hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
