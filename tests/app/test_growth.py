"""Walks every route at two sizes, so that none comes to do something for each video."""

import pytest

from tests.support.growth import counting, forked, grow, requests_of, serving
from tests.support.rehearsal import REHEARSALS

SIZES = (8, 10)

# What a route's very purpose has it do for each video.
FOR_EACH_VIDEO = {
    ("add_track", "statements"): "It queues questions on each.",
    ("download_dataset", "statements"): "It breaks off at one that has been erased meanwhile.",
    ("download_dataset", "files"): "It sends their footage.",
    ("export_labels", "files"): "It sends their times.",
    ("take_snapshot", "files"): "It freezes their predictions.",
    ("import_predictions", "files"): "It sees which of them the model has predictions for.",
    ("activate_model", "files"): "It sees which of them the model has predictions for.",
    ("list_picked_clips", "files"): "It sends the times of a limited number of clips.",
    ("find_similar_frames", "files"): "It searches their findings.",
    ("suggest_finding_types", "files"): "It searches their findings.",
    ("index_frames", "files"): "It sees which of them cannot be searched yet.",
}


@pytest.mark.parametrize("rehearsal", REHEARSALS[:1], indirect=True)
def test_no_route_makes_a_statement_or_looks_at_a_file_for_each_video(rehearsal, tmp_path):
    def costs_with(videos):
        costs = {}
        with forked(rehearsal, tmp_path / str(videos)) as installation:
            grow(rehearsal, installation, videos)
            for request, (caller, make_call) in requests_of(rehearsal).items():
                if request[0] == "apply_import":  # It takes several commits, which are forgotten.
                    continue
                with serving(rehearsal, installation):
                    call = make_call()
                    with counting(installation) as counts:
                        status = rehearsal.send(call, caller).status_code
                costs[request] = {"status": status, **counts}
        return costs

    few, more = map(costs_with, SIZES)
    growing = {
        (name, cost): f"{name} {kind}: {cost} {few[name, kind][cost]}, then {count}"
        for (name, kind), costs in more.items()
        for cost, count in costs.items()
        if count != few[name, kind][cost]
    }
    unexcused = [growing[each] for each in growing if each not in FOR_EACH_VIDEO]
    assert not unexcused, "\n".join(unexcused)
    assert {("download_dataset", "statements"), ("download_dataset", "files")} <= growing.keys()
