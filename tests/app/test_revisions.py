"""Walks every route that writes, so that a new one cannot overwrite a colleague's work unseen."""

from tests.app.test_access import RULES

CALLER = {name: allowed[0] for name, allowed in RULES}
NOT_CURRENT = 999

NAME_NO_REVISION = {
    "it changes only what is the caller's own": """
        lease_clips release_clips answer_clip undo_answer sign_in sign_out change_password
        begin_sign_on finish_sign_on permit_linking mark_notices_read change_mailbox send_test_mail
        accept_invitation create_token revoke_token begin_upload continue_upload delete_upload
    """,
    "it adds something, and overwrites nothing": """
        take_snapshot export_snapshot
        add_track add_example start_thread reply_to_thread
        add_video create_user invite_user create_project add_finding_type start_round draft_import
        apply_import record_looking dismiss_frames import_model pack_model
        measure_model import_predictions
        add_template
        index_frames
        save_mapping
        ask_opinion give_opinion
    """,
    "it orders a step, whatever has been edited": """
        delete_snapshot delete_dataset_export
        delete_mapping
        set_bookmark close_opinion
        assign_raters take_back_rating hand_in_rating reopen_rating lock_reference unlock_reference
        remove_example resolve_thread delete_comment
        delete_video retry_video cancel_job activate_model undo_import drop_draft take_study
        move_review put_study_back amend_report
        cancel_amendment
    """,
    "it names the fingerprint of what was read": "sign_report",
    "it names a revision for each video": "release_videos",
    "it stores nothing": """
        preview_import preview_moves preview_model look_up_names look_up_footage
        search_videos search_worklist
        preview_predictions
    """,
}


def writing_routes(rehearsal):
    reads = {"GET", "HEAD", "OPTIONS"}
    return {name: path for name, (method, path) in rehearsal.routes.items() if method not in reads}


def test_every_change_is_refused_if_it_names_another_revision(rehearsal):
    excused = {name for names in NAME_NO_REVISION.values() for name in names.split()}
    assert excused <= set(writing_routes(rehearsal))
    for name in set(writing_routes(rehearsal)) - excused:
        call = rehearsal.call_to(name, by=CALLER[name])

        query = call.options.get("params", {})

        def naming(revision, call=call, name=name, query=query):
            call.options["params"] = query | ({} if revision is None else {"revision": revision})
            return rehearsal.send(call, CALLER[name])

        refusal = naming(NOT_CURRENT)
        assert refusal.status_code == 409, f"{name}: {refusal.text}"
        assert "make your change again" in refusal.json()["detail"], name
        assert naming(refusal.json()["revision"]).is_success, name
        assert naming(None).is_success, f"{name}: a script need not name one"


def test_only_the_holder_writes_to_a_review(rehearsal):
    about_studies = {name for name, path in writing_routes(rehearsal).items() if "/studies" in path}
    for name in about_studies - {"index_frames"} - {"assign_study", "take_study", "amend_report"}:
        refusal = rehearsal.send(rehearsal.call_to(name, by="physician"), "admin")
        assert refusal.status_code == 403, name
        assert rehearsal.people["physician"].user["name"] in refusal.json()["detail"], name
