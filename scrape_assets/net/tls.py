"""The certificates that every client trusts."""

import ssl

import httpx

from scrape_assets.core.errors import InputError


def tls_context() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        raise InputError(f"SSL_CERT_FILE cannot be used: {error.strerror}") from None
