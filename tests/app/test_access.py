"""Tries every route as everyone, against one table, so that a new route cannot go unguarded."""

import pytest

from tests.support.rehearsal import REHEARSALS, routes_of

OUTSIDERS = ("other surgeon", "other physician", "other researcher")
SURGEONS = ("surgeon", "adjudicator")
MEMBERS = ("admin", *SURGEONS, "physician", "researcher")
ACCOUNTS = (*MEMBERS, *OUTSIDERS)
EVERYONE = (*ACCOUNTS, "nobody")

# Requests are valid for the first who is named, and about a project that has all but the
# outsiders as members. A route that needs a body gets one in tests/support/valid_requests.py.
WHO_MAY_CALL = {
    EVERYONE: """
        get_health openapi sign_in sign_out get_invitation accept_invitation
        get_sign_in_methods begin_sign_on finish_sign_on
    """,
    ACCOUNTS: """
        get_signed_in_user change_password list_tokens create_token
        list_projects get_cholec80_phases count_workers_online
        list_track_presets
        permit_linking list_notices mark_notices_read get_mailbox change_mailbox
    """,
    MEMBERS: """
        list_examples list_threads start_thread reply_to_thread resolve_thread
        count_open_threads
        get_project get_news get_job list_videos get_video get_frame_times get_playable_copy
        get_thumbnail summarise_labelling get_timeline list_studies get_review get_reading
        get_marks get_value
        get_still get_report preview_report download_report
        get_letterhead
        list_ratings
        list_opinions list_waiting_opinions
        find_similar_frames suggest_finding_types index_frames get_heat_map
        look_up_names search_videos count_videos search_worklist
        list_held_videos
    """,
    (*SURGEONS, "admin"): """
        lease_clips release_clips answer_clip edit_timeline
        add_marks set_value
    """,
    ("adjudicator", "admin"): """
        add_example remove_example
        get_agreement list_disputes adjudicate reopen_dispute
        compare_raters settle_raters lock_reference unlock_reference
    """,
    ("researcher", "adjudicator", "admin"): """
        get_insights export_insights
    """,
    ("admin", "researcher"): """
        list_snapshots take_snapshot export_snapshot download_dataset delete_dataset_export
        list_rounds start_round get_round get_round_readiness get_round_estimate get_model
        activate_model download_model download_encoder get_ribbons list_picked_clips pack_model
        download_bundle list_measurements preview_predictions import_predictions
        list_export_formats export_labels
    """,
    # The outsiders' own project is surgical, and takes no videos from a physician.
    ("physician", "researcher", "other researcher", "admin"): """
        describe_uploads begin_upload
    """,
    ("physician", "admin"): """
        get_contact_sheet release_videos
        assign_study take_study look_up_footage
        list_templates add_template
    """,
    # An admin cannot stand in, or the request is about something of the caller's own.
    ("physician",): """
        sign_report amend_report add_video get_upload continue_upload delete_upload
        move_review put_study_back record_looking put_finding dismiss_frames remove_verdict
        set_landmarks write_assessment
        set_bookmark ask_opinion close_opinion
        cancel_amendment change_template delete_template
    """,
    ("surgeon",): """
        list_rated_tracks hand_in_rating
        edit_comment delete_comment
        undo_marks undo_value
        undo_answer undo_edit revoke_token
    """,
    ("colleague",): "give_opinion",
    ("adjudicator",): "undo_settlement",
    ("researcher",): "preview_model import_model",
    ("admin",): """
        delete_snapshot download_pseudonyms measure_model
        assign_raters take_back_rating reopen_rating list_qualifications
        get_mail_status send_test_mail
        list_users create_user change_user invite_user
        add_track change_track extend_track
        set_letterhead
        create_project change_project change_phase add_phase merge_phase add_finding_type
        change_finding_type change_video delete_video retry_video get_mask save_mask cancel_job
        draft_import preview_import apply_import undo_import list_imports list_pending_imports
        list_mappings save_mapping delete_mapping
        search_audit export_audit list_audit_actions get_status get_metrics
        preview_erasure preview_moves drop_draft get_encoder change_encoder restore_encoder
    """,
}
NOT_WITH_A_TOKEN = {
    *("permit_linking", "change_mailbox"),
    *("change_password", "list_tokens", "create_token", "revoke_token"),
    *("create_user", "change_user", "invite_user", "sign_report"),
}
# Past every guard, these find that nothing failed, is signed or was fine-tuned.
UNSUCCESSFUL = {"retry_video": 409, "amend_report": 409, "download_encoder": 404}
UNSUCCESSFUL["get_heat_map"] = 409  # No model has read the study.
UNSUCCESSFUL["measure_model"] = 409  # No video is set aside for testing.
# Neither single sign-on nor mail is set up.
UNSUCCESSFUL |= dict.fromkeys(("begin_sign_on", "finish_sign_on", "permit_linking"), 409)
UNSUCCESSFUL["send_test_mail"] = 409

RULES = [(name, allowed) for allowed, names in WHO_MAY_CALL.items() for name in names.split()]


def test_the_table_lists_every_route_once(rehearsal):
    paths = rehearsal.app.openapi()["paths"].values()
    documented = [operation["operationId"] for methods in paths for operation in methods.values()]
    listed = sorted(name for name, _ in RULES)
    assert listed == sorted({*documented, *routes_of(rehearsal.app)})
    assert len(documented) == len(set(documented))


def outcome(name, response):
    is_hidden = "not a member of its project" in response.text[:100]
    if response.is_success or (response.status_code == UNSUCCESSFUL.get(name) and not is_hidden):
        return "let in"
    return {401: "asked to sign in", 403: "refused", 404: "refused"}.get(
        response.status_code, f"{response.status_code} {response.text}"
    )


@pytest.mark.parametrize("rehearsal", REHEARSALS[:1], indirect=True)
def test_each_route_lets_in_exactly_those_in_the_table(rehearsal):
    wrong = []
    for name, allowed in RULES:
        expected = dict.fromkeys(ACCOUNTS, "refused") | {"nobody": "asked to sign in"}
        expected |= dict.fromkeys(allowed, "let in")
        expected[f"{allowed[0]}'s token"] = "refused" if name in NOT_WITH_A_TOKEN else "let in"
        for caller, due in expected.items():
            response = rehearsal.send(rehearsal.call_to(name, by=allowed[0]), caller)
            if (found := outcome(name, response)) != due:
                wrong.append(f"{name}: {caller} should be {due}, not {found}")
    assert not wrong, "\n".join(wrong)


def test_a_token_has_no_more_rights_than_its_owner(rehearsal):
    for name, caller in [("list_users", "surgeon"), ("get_video", "other surgeon")]:
        response = rehearsal.send(rehearsal.call_to(name, by="admin"), f"{caller}'s token")
        assert outcome(name, response) == "refused"


def test_outsiders_are_not_told_that_a_project_exists(rehearsal):
    outsider, path = rehearsal.people["other surgeon"], f"/videos/{rehearsal.operation['id']}"
    assert outsider.refusal("GET", path) == outsider.refusal("GET", "/videos/999999")
    assert len(outsider.get("/projects")) == 1


@pytest.mark.parametrize(("caller", "status"), [("physician", 403), ("admin", 201)])
def test_only_an_admin_adds_an_operation(rehearsal, caller, status):
    call = rehearsal.call_to("add_video", by=caller)
    call.ids["project_id"] = rehearsal.surgical["id"]
    assert rehearsal.send(call, caller).status_code == status
