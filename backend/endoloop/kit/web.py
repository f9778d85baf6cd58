"""What every subject's routes and schemas share."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import nullcontext
from typing import Annotated, Self, TypeVar

from anyio import Semaphore
from anyio.lowlevel import RunVar
from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from endoloop.kit.db import READING_TURNS, WRITING_TURNS, Installation, Transaction

Id = Annotated[int, Field(ge=1, lt=2**31)]
Position = Annotated[int, Field(ge=0, lt=2**31)]
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$"
    ),
]
MailAddress = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        max_length=254,
        pattern=r"^[A-Za-z0-9._%+'-]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$",
    ),
]
Text = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=10_000, pattern=r"^[^\x00]*$")
]


class Schema(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        extra="forbid",
        allow_inf_nan=False,
        json_schema_serialization_defaults_required=True,
    )

    @classmethod
    def of(cls, row: object, **computed: object) -> Self:
        """From a row's attributes, plus the fields that are not among them."""
        stored = {name: getattr(row, name) for name in cls.model_fields if name not in computed}
        return cls.model_validate(stored | computed)


def installation_of(request: Request) -> Installation:
    installation: Installation = request.app.state.installation
    return installation


Endpoint = TypeVar("Endpoint", bound=Callable[..., object])

_reading_endpoints: set[object] = set()
_slow_endpoints: set[object] = set()


def only_reads(endpoint: Endpoint) -> Endpoint:
    """For a POST that asks a question. Like a GET, it then takes no write lock."""
    _reading_endpoints.add(endpoint)
    return endpoint


def takes_long(endpoint: Endpoint) -> Endpoint:
    """For a write that may last minutes. All of these together get half of the writing turns."""
    _slow_endpoints.add(endpoint)
    return endpoint


_turns: RunVar[tuple[Semaphore, ...]] = RunVar("turns")


async def _turn(request: Request) -> AsyncIterator[bool]:
    """Yields whether the request only reads.

    A request keeps its connection while it waits for a thread. So it must not wait for the
    connection in a thread, or all of them could be waiting for each other.
    """
    endpoint = request.scope["endpoint"]
    read_only = request.method in {"GET", "HEAD"} or endpoint in _reading_endpoints
    if _turns.get(None) is None:
        _turns.set(tuple(map(Semaphore, (READING_TURNS, WRITING_TURNS, WRITING_TURNS // 2))))
    reading, writing, slow = _turns.get()
    async with (
        slow if endpoint in _slow_endpoints else nullcontext(),
        reading if read_only else writing,
    ):
        yield read_only


def _transaction(
    request: Request, read_only: Annotated[bool, Depends(_turn, scope="function")]
) -> Iterator[Transaction]:
    with installation_of(request).transaction(read_only=read_only) as db:
        yield db


# The function scope commits before the response leaves, so a success is always stored.
Db = Annotated[Transaction, Depends(_transaction, scope="function")]
