from tests.support.copies import copy_videos


def test_a_list_is_whole_unless_a_page_is_asked_for(admin, surgical, add_ready, installation):
    first = add_ready(surgical)
    admin.import_phases(surgical, first, [(0, 60, 0), (60, 120, 1)])
    ids = [first["id"], *copy_videos(installation, [first["id"]], 4)]

    def listed(**params):
        reply = admin.http.get(f"/projects/{surgical['id']}/videos", params=params)
        return [video["id"] for video in reply.json()], int(reply.headers["X-Total-Count"])

    assert listed() == (ids, 5)
    assert listed(limit=2, offset=1) == (ids[1:3], 5)
    assert listed(limit=2, offset=9) == ([], 5)
    assert listed(video_id=ids[:2:-1], limit=1) == ([ids[3]], 2)
    shares = admin.get(f"/projects/{surgical['id']}/labelling")
    assert [each["labelled_share"] for each in shares] == [1] * 5
