import pytest

from endoloop.core.videos.search_text import folded


@pytest.mark.parametrize(
    ("plain", "accented"),
    [
        ("Muller", "Müller"),
        ("STRAUSS", "Strauß"),
        ("soren", "Søren"),
        ("lukasz walesa", "Łukasz Wałęsa"),
        ("ipek yildiz", "İpek Yıldız"),  # noqa: RUF001
        ("οδος", "ΟΔΌΣ"),
    ],
)
def test_case_and_accents_do_not_count(plain, accented):
    assert folded(plain) == folded(accented)


@pytest.mark.both_databases
def test_videos_are_found_filtered_and_ordered(admin, surgeon, surgical, plain_video, tmp_path):
    (file := tmp_path / "Jürgen Schmidt.mp4").write_bytes(plain_video.read_bytes())
    ids = [
        admin.add_video(surgical, path, name=name, patient_code=code, **more)["id"]
        for path, name, code, more in [
            (file, "Öland", "P_1", {"recorded_on": "2025-02-03"}),
            (plain_video, "case 100%", "P-1", {"split": "test"}),
            (plain_video, "Zeta", "Müller", {}),
        ]
    ]
    admin.patch(f"/videos/{ids[2]}", {"name": "Alpha", "assignee_id": surgeon.user["id"]})
    home = f"/projects/{surgical['id']}"

    def found(by=surgeon, **query):
        return [ids.index(video["id"]) for video in by.post(f"{home}/video-search", query)]

    assert found(search="MULLER alp") == [2]
    assert found(search="zeta") == found(search="muller oland") == []
    assert (found(search="p_1"), found(search="%")) == ([0], [1])
    assert found(search="3 Feb 2025") == found(search="2025-02") == [0]
    assert (found(admin, search="jurgen"), found(search="jurgen")) == ([0], [])
    assert found(order="name") == found(order="newest") == [2, 1, 0]
    assert found(split="test") == found(patient_code="P-1") == found(ids=[ids[1], 10**9]) == [1]
    assert (found(assignee_id=surgeon.user["id"]), found(assignee_id=None)) == ([2], [0, 1])
    assert (found(state="processing"), found(state="ready")) == ([0, 1, 2], [])
    assert surgeon.get(f"{home}/video-counts") == {"total": 3, "waiting_for": ["decode"]}

    news = surgeon.get(f"{home}/news", params={"limit": 2})
    assert news["jobs"] == [admin.get(f"/videos/{each}")["job"] for each in ids[1:]]
    for job in surgeon.get(f"{home}/news")["jobs"]:
        admin.post(f"/jobs/{job['id']}/cancellation")
    assert found(state="failed") == [0, 1, 2]
