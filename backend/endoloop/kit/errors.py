"""Failures whose message is written for the person who caused or meets them."""


class EndoloopError(Exception):
    """Shown as it is: in a response, on the command line, or as the reason that a job failed."""

    status = 400


class NotYetError(Exception):
    """A GET would only sit on its turn at the database. `kit/replies.py` runs it again later."""


class NotSignedInError(EndoloopError):
    status = 401


class ForbiddenError(EndoloopError):
    status = 403


class NotFoundError(EndoloopError):
    status = 404


class ConflictError(EndoloopError):
    status = 409


class InputError(EndoloopError):
    """A file or value cannot be used. The message names it and the cause."""

    status = 422


class FootageError(InputError):
    """Footage cannot be read. Files are often called after patients, so the cause is kept apart."""

    def __init__(self, name: str, cause: str, discreet_cause: str | None = None) -> None:
        """`discreet_cause` stands in for a `cause` that may name the files within."""
        super().__init__(name, cause, discreet_cause)
        self._message, cause = f"{name}: {cause}", discreet_cause or cause
        self.discreet = cause[:1].upper() + cause[1:] + ("" if cause.endswith("?") else ".")

    def __str__(self) -> str:
        return self._message


class DatabaseUnavailableError(EndoloopError):
    """It is restarting, locked or full. The same may well succeed later."""

    status = 503


class StorageUnavailableError(EndoloopError):
    """The bucket's server is away, or refuses. The same may well succeed later."""

    status = 503


class ProviderError(EndoloopError):
    """The sign-on provider is down, or does not accept Endoloop's settings."""

    status = 503


class ThrottledError(EndoloopError):
    status = 429

    def __init__(self, message: str, wait_s: int) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class NoSpaceError(EndoloopError):
    status = 507


class StaleError(ConflictError):
    """The caller changed something that someone else has changed since they saw it."""

    def __init__(self, what: str, revision: int, by: str = "Someone") -> None:
        super().__init__(
            f"{by} has changed {what} since you last saw it. "
            "Look at it as it is now, and make your change again."
        )
        self.revision = revision
