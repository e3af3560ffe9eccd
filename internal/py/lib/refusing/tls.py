"""The names of ssl. A context keeps its settings, but has no connection to protect."""

from enum import IntEnum, IntFlag
from socket import socket  # noqa: F401

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_names = globals()
_refusal.enumeration(_names, IntEnum, "VerifyMode", "NONE OPTIONAL REQUIRED", "CERT_")
_refusal.enumeration(
    _names, IntEnum, "_SSLMethod", "TLS=2 SSLv23=2 TLSv1 TLSv1_1 TLSv1_2 TLS_CLIENT=16 TLS_SERVER", "PROTOCOL_"
)
_refusal.enumeration(
    _names,
    IntFlag,
    "Options",
    """NO_SSLv2=0 LEGACY_SERVER_CONNECT=4 IGNORE_UNEXPECTED_EOF=0x80 NO_TICKET=0x4000 NO_COMPRESSION=0x20000
    NO_SSLv3=0x2000000 NO_TLSv1=0x4000000 NO_TLSv1_2=0x8000000 NO_TLSv1_1=0x10000000 NO_TLSv1_3=0x20000000
    NO_RENEGOTIATION=0x40000000 ALL=0x80000050""",
    "OP_",
)
_refusal.enumeration(
    _names,
    IntFlag,
    "VerifyFlags",
    "DEFAULT CRL_CHECK_LEAF=4 CRL_CHECK_CHAIN=12 X509_STRICT=32 X509_TRUSTED_FIRST=0x8000 X509_PARTIAL_CHAIN=0x80000",
    "VERIFY_",
)
_refusal.enumeration(
    _names, IntEnum, "SSLErrorNumber", "SSL=1 WANT_READ WANT_WRITE SYSCALL=5 ZERO_RETURN EOF=8", "SSL_ERROR_"
)
_enum: Any = IntEnum
TLSVersion = _enum(
    "TLSVersion", _refusal.numbers("MINIMUM_SUPPORTED=-2 MAXIMUM_SUPPORTED SSLv3=768 TLSv1 TLSv1_1 TLSv1_2 TLSv1_3")
)
Purpose = _enum("Purpose", "SERVER_AUTH CLIENT_AUTH")

# Packages refuse to be imported with an older version, or with a name that is OpenSSL's and no number.
OPENSSL_VERSION = "OpenSSL 3.0.0 (not present in this sandbox)"
OPENSSL_VERSION_INFO, OPENSSL_VERSION_NUMBER = (3, 0, 0, 0, 0), 0x30000000
HAS_ALPN = HAS_ECDH = HAS_NEVER_CHECK_COMMON_NAME = HAS_SNI = HAS_TLSv1_2 = HAS_TLSv1_3 = True
HAS_NPN = HAS_PSK = HAS_SSLv2 = HAS_SSLv3 = HAS_TLSv1 = HAS_TLSv1_1 = False


class SSLError(OSError):
    """The base of this module's errors."""


class SSLCertVerificationError(SSLError, ValueError):
    """A certificate was not accepted."""


CertificateError = SSLCertVerificationError
_refusal.errors(_names, SSLError, "SSLEOFError SSLSyscallError SSLWantReadError SSLWantWriteError SSLZeroReturnError")
_refusal.classes(_names, _refusal.NETWORK, "MemoryBIO SSLObject SSLSession SSLSocket:socket")
_refusal.functions(
    _names,
    _refusal.NETWORK,
    "DER_cert_to_PEM_cert PEM_cert_to_DER_cert cert_time_to_seconds get_default_verify_paths get_server_certificate",
)


class SSLContext:
    check_hostname = hostname_checks_common_name = True
    post_handshake_auth, keylog_filename = False, None
    verify_mode, verify_flags, options = _names["CERT_REQUIRED"], _names["VERIFY_DEFAULT"], _names["OP_ALL"]
    minimum_version, maximum_version = TLSVersion.TLSv1_2, TLSVersion.MAXIMUM_SUPPORTED
    wrap_socket = _refusal.function(__name__, "SSLContext.wrap_socket", _refusal.NETWORK)
    wrap_bio = _refusal.function(__name__, "SSLContext.wrap_bio", _refusal.NETWORK)

    def __init__(self, protocol: int = 2, *args: Any, **kwargs: Any) -> None:
        self.protocol = protocol

    def _configure(self, *args: Any, **kwargs: Any) -> None:
        """Accept a setting. Clients make their contexts at import, long before they connect."""

    load_cert_chain = load_default_certs = load_verify_locations = _configure
    set_alpn_protocols = set_ciphers = set_default_verify_paths = _configure


def create_default_context(purpose: Any = Purpose.SERVER_AUTH, **locations: Any) -> SSLContext:
    return SSLContext(_names["PROTOCOL_TLS_CLIENT"])


_create_default_https_context = _create_unverified_context = create_default_context
