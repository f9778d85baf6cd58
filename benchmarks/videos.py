"""What ten times the videos cost on each route. A page should take at most twice as long.

PYTHONPATH=. python benchmarks/videos.py [--database sqlite|postgresql] [--videos N] [--runs N]

The tests' rehearsal is copied until each of its projects has 500 labelled videos, and 5,000. Lists
are asked for as pages ask. Times are the shortest of the runs, which the two sizes take in turns.
PostgreSQL is the server that ENDOLOOP_TEST_POSTGRES_URL names. It exits with status 1 if a page's
ratio is above 2.
"""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import typer
from sqlalchemy import delete

from endoloop.surgical.guide.tables import ExampleRow
from tests.support.fixtures import rehearsing
from tests.support.footage import numbered_pictures, write_video
from tests.support.growth import counting, forked, grow, requests_of, serving
from tests.support.tiny_encoder import write_tiny_encoder

GROWTH, LIMIT, PAGE = 10, 2, 50
EXAMPLES = 50  # People pick them for the guide, so they do not grow with the videos.
OF_A_PAGE_OF_OPERATIONS = {"summarise_labelling", "list_ratings", "count_open_threads"}
WRITES = {"add_video", "change_video", "answer_clip", "lease_clips", "edit_timeline", "put_finding"}
ASKS = {"search_videos", "search_worklist", "preview_moves"}
# These send or search every video, so their time grows with them. They run only when named.
OF_ALL_VIDEOS = {
    *("export_labels", "export_insights", "download_dataset", "download_pseudonyms"),
    *("find_similar_frames", "suggest_finding_types", "export_audit"),
}


def as_a_page_asks(rehearsal: Any, name: str, call: Any) -> Any:
    operation = rehearsal.app.openapi()["paths"][f"/api/v1{call.path}"][call.method.lower()]
    params = dict(call.options.get("params", {}))
    if any(each["name"] == "limit" for each in operation.get("parameters", [])):
        params["limit"] = PAGE
    if name in OF_A_PAGE_OF_OPERATIONS:
        path = f"/projects/{call.ids['project_id']}/videos"
        shown = rehearsal.people["admin"].get(path, params={"limit": PAGE})
        params["video_id"] = [video["id"] for video in shown]
    call.options["params"] = params
    return call


def main(
    database: str = "sqlite", videos: int = 500, runs: int = 7, route: list[str] | None = None
) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        write_video(folder / "plain.mp4", numbered_pictures(120), fps=2)
        (folder / "encoder").mkdir()
        encoder = write_tiny_encoder(folder / "encoder")
        rehearsal = stack.enter_context(rehearsing(database, folder, encoder, folder / "plain.mp4"))
        sizes = {}
        for size in (videos, videos * GROWTH):
            sizes[size] = stack.enter_context(forked(rehearsal, folder / str(size)))
            grow(rehearsal, sizes[size], size)
            with sizes[size].engine.begin() as connection:
                connection.execute(delete(ExampleRow).where(ExampleRow.id > EXAMPLES))

        print(f"{'':42}{'statements':>12}{'milliseconds':>16}{'ratio':>7}")
        too_slow = []
        for (name, kind), (caller, make_call) in requests_of(rehearsal).items():
            is_usual = rehearsal.routes[name][0] == "GET" or name in WRITES | ASKS
            if name not in route if route else (not is_usual or name in OF_ALL_VIDEOS):
                continue
            seconds: dict[int, list[float]] = {size: [] for size in sizes}
            statements = {}
            for size in [*sizes] * runs:
                with serving(rehearsal, sizes[size]):
                    call = as_a_page_asks(rehearsal, name, make_call())
                    with counting(sizes[size]) as counts:
                        start = perf_counter()
                        reply = rehearsal.send(call, caller)
                        seconds[size].append(perf_counter() - start)
                statements[size] = counts["statements"]
                if not reply.is_success:  # It is for the other kind of project.
                    break
            else:
                few, many = (1000 * min(each) for each in seconds.values())
                counted = "".join(f"{each:6}" for each in statements.values())
                print(f"{name:32}{kind:10}{counted}{few:8.1f}{many:8.1f}{many / few:7.2f}")
                if many / few > LIMIT and name not in OF_ALL_VIDEOS:
                    too_slow.append(f"{name} {kind}".strip())
    if too_slow:
        print(f"Above {LIMIT}: {', '.join(too_slow)}")
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
