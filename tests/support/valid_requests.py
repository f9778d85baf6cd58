"""What each route is sent in a rehearsal, by the route's name."""

from copy import deepcopy

from tests.support.api import PASSWORD

MAPPING = {"name": "Ours", "columns": ["at", "doing"], "mapping": {"start": "at"}}
ASSESSMENT = {
    "indication": "Anaemia",
    "completeness": "complete",
    "cleanliness": "good",
    "conclusion": "Bleeding",
    "amendment_reason": "A second look",
}
PHRASE = {"kind": "phrase", "name": "Ulcer", "text": "An ulcer"}
PHASE_FILE = ("phases.csv", "video,start_s,end_s,phase\noperation,0,10,Preparation\n")
PREDICTIONS = ("predicted.csv", "video,start_s,end_s,phase\noperation,0,60,Preparation\n")
TUS_PIECE = {"Upload-Offset": "0", "Content-Type": "application/offset+octet-stream"}


def bodies(rehearsal):
    key, (first, second, *_) = "00000000-0000-4000-8000-000000000002", rehearsal.phase_ids
    frames, reading = (
        {"start_frame": 2, "end_frame": 9},
        {"reading_id": rehearsal.ids["reading_id"]},
    )
    surgeon_id = rehearsal.people["surgeon"].user["id"]
    phase = {"name": "New", "key": "q", "definition": "From here"}
    video = {"name": "New", "patient_code": "P", "recorded_on": "2025-02-03", "device": "D"}
    project = {"name": "New", "opening_clips": 3, "member_ids": [surgeon_id]}
    region = {"left": 0, "top": 0, "right": 0.5, "bottom": 0.5}
    choices = {"videos": {"operation": rehearsal.operation["id"]}, "names": {"Preparation": first}}
    return {
        "accept_invitation": {"password": PASSWORD},
        "add_finding_type": {"name": "New", "kind": "lesion"},
        "add_phase": phase | {"after_phase_id": first, "taken_from_ids": [second]},
        "add_track": {"name": "New", "kind": "exclusive", "phases": [phase, {"name": "B"}]},
        "add_example": {"phase_id": first, "frame": 9},
        "start_thread": {"key": key, "frame": 4, "text": "Look"},
        "reply_to_thread": {"key": key, "text": "Yes"},
        "resolve_thread": {"resolved": True},
        "edit_comment": {"text": "How?"},
        "change_track": {"name": "New", "retired": False},
        "extend_track": {"phases": [phase]},
        "add_video": video | {"allow_duplicate": True},
        "adjudicate": {"phase_id": second},
        "answer_clip": {"key": key, "phase_id": first, "seconds": 2, "sample": None},
        "apply_import": choices | {"fps": 25},
        "ask_opinion": rehearsal.question | {"key": key},
        "give_opinion": {"answer": "Bile"},
        "set_bookmark": {"frame": 4, "is_set": True},
        "assign_raters": {"video_ids": [rehearsal.rated[1]["id"]], "rater_ids": [surgeon_id]},
        "assign_study": {"assignee_id": None},
        "change_encoder": {"name": "resnet18", "size": [64, 64], "layer": 2},
        "change_finding_type": {
            "name": "New",
            "kind": rehearsal.capsule["finding_types"][0]["kind"],
        },
        "change_password": {"current_password": PASSWORD, "password": PASSWORD},
        "change_phase": phase,
        "change_project": project | {"excluded_labeller_ids": [surgeon_id]},
        "change_user": {"name": "New", "role": "physician", "active": False},
        "change_video": video | {"split": "train", "assignee_id": surgeon_id},
        "create_project": project
        | {"kind": "surgical", "phases": [phase, {"name": "B", "key": "b"}], "sample_rate": 1},
        "create_token": {"name": "New", "days": 1},
        "create_user": {"username": "new", "name": "New", "role": "surgeon"},
        "dismiss_frames": {"kind": "normal", "frames": [[10, 15]]},
        **deepcopy(rehearsal.edits),
        "edit_timeline": {
            "key": key,
            "spans": [frames | {"phase_id": second}],
            "seconds": 2,
        },
        "hand_in_rating": {},
        "export_snapshot": {"footage": "frames", "rate": 1, "sources": ["answered"]},
        "import_model": {"phases": {"Preparation": second}},
        "look_up_footage": {"name": "New", "parts": [{"size": 1, "start_sha256": "a"}]},
        "look_up_names": {"videos": ["operation"], "labels": ["Preparation"]},
        "merge_phase": {"into_phase_id": second},
        "move_review": reading,
        "preview_import": choices | {"fps": 25},
        "preview_model": {},
        "preview_moves": {"split": "train"},
        "put_finding": frames | {"frame": 4, "type_id": rehearsal.ids["type_id"], "note": "Red"},
        "record_looking": reading
        | {"seen": [[0, 9]], "place": {"view": "grid", "frame": 0}, "seconds": 2},
        "release_videos": {"checked": [rehearsal.checked | {"unscreened": True}]},
        "save_mapping": MAPPING | {"columns": ["at", "what"]},
        "save_mask": {"regions": [region], "blanks": [frames]},
        "search_videos": {"search": "opera", "order": "name"},
        "search_worklist": {"search": "stu", "state": "in_review"},
        "set_landmarks": {"gastric": {"frame": 1, "time_s": 1}, "caecal": {"frame": 9}},
        "settle_raters": {
            "key": key,
            "stretches": [frames | {"phase_id": rehearsal.rated[0]["phases"][1]["id"]}],
        },
        "sign_in": {"username": "admin", "password": PASSWORD},
        "begin_sign_on": {},
        "finish_sign_on": {"secret": "a", "state": "b", "code": "c"},
        "permit_linking": {"password": PASSWORD},
        "mark_notices_read": {"ids": [1]},
        "change_mailbox": {"address": "a@hospital.test", "wants_mail": False},
        "sign_report": rehearsal.signature,
        "start_round": {"budget": 3, "epochs": 1, "seed": 1},
        "unlock_reference": {"reason": "A boundary is wrong"},
        "take_snapshot": {},
        "add_template": PHRASE | {"name": "New"},
        "change_template": {"name": "New", "text": "A scar"},
        "set_letterhead": {"hospital": "New", "logo_base64": None},
        "write_assessment": ASSESSMENT | {"conclusion": "An ulcer"},
    }


def other_options(rehearsal):
    search = {"text": "signed", "since": "2020-01-01T00:00:00Z", "action": "sign_report"}
    return {
        "begin_upload": {"headers": {"Upload-Length": "1", "Upload-Metadata": "filename YQ=="}},
        "cancel_amendment": {"params": {"discard_changes": True}},
        "continue_upload": {"headers": TUS_PIECE, "content": b"a"},
        "draft_import": {"files": {"files": PHASE_FILE}},
        **deepcopy(rehearsal.tracks_meant),
        "export_audit": {"params": search},
        "export_labels": {"params": {"to": "csv", "video_id": rehearsal.operation["id"]}},
        "find_similar_frames": {"params": {"frame": 3}},
        "get_heat_map": {"params": {"frame": 3}},
        "suggest_finding_types": {"params": {"frame": 3}},
        "import_predictions": {"files": {"files": PREDICTIONS}, "params": {"fps": 25}},
        "preview_predictions": {"files": {"files": PREDICTIONS}},
        "search_audit": {"params": search | {"limit": 5}},
    }
