"""What `endoloop add` says and does about videos that are held."""

import sys
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated

import typer

from endoloop.kit.errors import ConflictError

if TYPE_CHECKING:
    from endoloop.cli.connection.opening import Connection

Wait = Annotated[
    bool | None,
    typer.Option(
        help="Until they are decoded, to say which are held.",
        show_default="if a worker is online, or labels need it",
    ),
]
KeepDamaged = Annotated[
    bool, typer.Option("--keep-damaged", help="Keep those that are held for gaps or lost frames.")
]
Release = Annotated[
    bool,
    typer.Option("--release", help="They are anonymous already: show them to members at once."),
]

_MOST_NAMES = 5
_WAYS_OUT = {
    "damage": "To use it as it is, run this again with --keep-damaged.",
    "duplicate": "An admin can keep or delete it in the browser.",
}


def see_decoded(
    connection: "Connection", video_ids: Collection[int], *, wait: bool | None, keep_damaged: bool
) -> list[str]:
    """Returns why any of them cannot be used."""
    from endoloop.cli.connection.waiting import list_undecoded, wait_until_decoded

    if not video_ids:
        return []
    if wait or keep_damaged or (wait is None and connection.has_worker("media")):
        wait_until_decoded(connection, video_ids)
    faults = []
    undecoded = list_undecoded(connection, video_ids)
    for video in undecoded:
        if video.held_for == "damage" and keep_damaged:
            connection.keep(video.id)
            print(f"Kept {video.name}. {video.job.failure}", flush=True)
        elif video.held_for:
            faults.append(f"{video.name} is held. {video.job.failure} {_WAYS_OUT[video.held_for]}")
        elif video.state == "failed":
            failure = video.job.failure or "was cancelled"
            names_its_file = video.source_names and failure.startswith(tuple(video.source_names))
            faults.append(failure if names_its_file else f"{video.name}: {failure}")
    if wait is None and any(video.state == "processing" for video in undecoded):
        print("No worker is online to check them for damage; --wait does.", file=sys.stderr)
    return faults


def see_released(
    connection: "Connection", video_ids: Collection[int], *, release: bool
) -> list[str]:
    """Waiting for release is no fault. With `release`, only what an earlier run added can wait."""
    waiting = [x for x in connection.videos() if x.id in video_ids and x.awaits_release]
    faults = []
    if release:
        for video in waiting:
            try:
                connection.release_as_anonymous(video.id)
                print(f"Released {video.name}.", flush=True)
            except ConflictError as error:
                faults.append(str(error))
    elif waiting:
        names = ", ".join(video.name for video in waiting[:_MOST_NAMES])
        more = f" and {len(waiting) - _MOST_NAMES} more" if len(waiting) > _MOST_NAMES else ""
        print(
            f"Waiting to be released, and hidden from members until then: {names}{more}.\n"
            f"Check for faces and names, and release, {connection.place_of('release')}\n"
            "For footage that is anonymous already, run this again with --release."
        )
    return faults
