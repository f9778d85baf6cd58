from collections import Counter

import pytest

from tests.support.copies import copy_videos


@pytest.mark.both_databases
def test_filters_and_counts_agree_with_each_studys_own_status(
    admin, physician, capsule, add_ready, plain_video, installation
):
    home, leaver = f"/projects/{capsule['id']}", admin.new_user("physician")
    admin.patch(home, {"member_ids": [physician.user["id"], leaver.user["id"]]})
    first = add_ready(capsule, "study")["id"]
    signed, begun, assigned, abandoned, free = first, *copy_videos(installation, [first], 4)
    for study, reader in [(signed, leaver), (begun, physician), (abandoned, leaver)]:
        reader.look_at({"id": study}, (0, 120))
    assessment = {"indication": "A", "completeness": "complete", "cleanliness": "good"}
    draft = leaver.put(f"/studies/{signed}/assessment", assessment | {"conclusion": "Normal"})
    leaver.post(f"/studies/{signed}/reports", {"fingerprint": draft["fingerprint"]})
    admin.put(f"/studies/{assigned}/assignment", {"assignee_id": physician.user["id"]})
    admin.patch(home, {"member_ids": [physician.user["id"]]})
    failed, waiting = (admin.add_video(capsule, plain_video, name=name) for name in "xy")
    admin.post(f"/jobs/{failed['job']['id']}/cancellation")

    def listed(params=None, **query):
        entries = physician.post(f"{home}/worklist", query, params=params)["entries"]
        return [entry["video"]["id"] for entry in entries]

    whole = physician.post(f"{home}/worklist", {})
    states = {entry["video"]["id"]: entry["state"] for entry in whole["entries"]}
    assert list(states.items()) == [
        (begun, "in_review"),
        *[(each, "ready") for each in (assigned, abandoned, free)],
        (failed["id"], "failed"),
        (waiting["id"], "processing"),
        (signed, "signed"),
    ]
    assert whole["counts"] == Counter(states.values())
    for state in whole["counts"]:
        assert listed(state=state) == [each for each in states if states[each] == state]
    assert listed(only_mine=True) == [begun, assigned]
    assert listed(search=f"{leaver.user['name']} STUDY") == [signed]
    assert listed({"limit": 2, "offset": 5}, order="newest") == [begun, signed]
    statuses = [entry["status"] for entry in whole["entries"] if entry["status"]]
    assert physician.get(f"{home}/studies") == sorted(statuses, key=lambda x: x["video_id"])
    admin.post(f"/jobs/{waiting['job']['id']}/cancellation")
