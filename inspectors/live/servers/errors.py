"""Why a server could not be read."""

REFUSED = "nothing listens there (connection refused); is the server up, on that port?"
UNRESOLVED = "the host name does not resolve"
UNTRUSTED = "for a private CA, name its certificate in SSL_CERT_FILE"


class ServerError(Exception):
    """A server could not be read. The message says why, and what to try."""


class Refused(ServerError):
    """The server answered, but not with what was asked for."""


class Denied(Refused):
    """It wants credentials, or other ones."""
