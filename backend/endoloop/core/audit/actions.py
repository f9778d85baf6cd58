"""What can be recorded. Entries store an action's name, so a name is never changed or removed."""

from typing import Literal, NamedTuple

Kind = Literal["view", "change", "export", "signature", "account"]
Happening = Literal["masked", "erased", "confirmed", "taken", "labelled", "commented", "changed"]


class Action(NamedTuple):
    kind: Kind
    wording: str
    """Follows the actor's name. `{}` is the entry's account, or else its video, or its project."""
    title: str
    news: Happening | None = None
    """What open pages hear of it. By default, of a change or a signature: "changed"."""


ACTIONS = {
    "view_footage": Action("view", "viewed the footage of {}", "Viewed footage"),
    "view_thumbnails": Action("view", "saw thumbnails of {}", "Saw thumbnails"),
    "view_clips": Action("view", "viewed clips of {}", "Viewed clips"),
    "view_labels": Action("view", "viewed the labels of {}", "Viewed labels"),
    "view_reading": Action("view", "viewed the reading of {}", "Viewed a reading"),
    "start_review": Action("view", "started reading {}", "Started a review", "changed"),
    "view_report": Action("view", "viewed the report on {}", "Viewed a report"),
    "view_details": Action("view", "viewed the details of {}", "Viewed a video’s details"),
    "view_videos": Action("view", "listed the videos of {}", "Listed videos"),
    "view_audit": Action("view", "searched the audit log", "Searched the audit log"),
    "create_project": Action("change", "created {}", "Created a project"),
    "change_project": Action("change", "changed the settings of {}", "Changed a project"),
    "change_phases": Action("change", "changed the phases of {}", "Changed phases"),
    "change_tracks": Action("change", "changed the tracks of {}", "Changed tracks"),
    "view_examples": Action("view", "viewed the example frames of {}", "Viewed examples"),
    "add_example": Action("change", "made a frame of {} an example", "Added an example"),
    "remove_example": Action("change", "removed an example from {}", "Removed an example"),
    "view_comments": Action("view", "viewed the comments on {}", "Viewed comments"),
    "comment": Action("change", "commented on {}", "Commented", "commented"),
    "edit_comment": Action("change", "edited a comment on {}", "Edited a comment", "commented"),
    "delete_comment": Action("change", "deleted a comment on {}", "Deleted a comment", "commented"),
    "resolve_thread": Action("change", "resolved a thread on {}", "Resolved a thread", "commented"),
    "reopen_thread": Action("change", "reopened a thread on {}", "Reopened a thread", "commented"),
    "change_letterhead": Action("change", "changed the letterhead of {}", "Changed a letterhead"),
    "change_templates": Action(
        "change", "changed a report template or phrase in {}", "Changed report templates"
    ),
    "change_finding_types": Action(
        "change", "changed the finding types of {}", "Changed finding types"
    ),
    "add_video": Action("change", "added {}", "Added a video"),
    "change_video": Action("change", "changed the details of {}", "Changed a video’s details"),
    "retry_video": Action("change", "had {} processed again", "Retried a video"),
    "mask_video": Action("change", "saved the mask of {}", "Saved a mask", "masked"),
    "release_video": Action("change", "released {}", "Released a video"),
    "erase_video": Action("change", "erased {}", "Erased a video", "erased"),
    "answer_clip": Action("change", "answered a clip of {}", "Answered a clip", "labelled"),
    "undo_answer": Action("change", "took back an answer on {}", "Took back an answer", "labelled"),
    "adjudicate": Action("change", "settled a dispute on {}", "Settled a dispute", "labelled"),
    "edit_timeline": Action("change", "edited the timeline of {}", "Edited a timeline", "labelled"),
    "confirm_timeline": Action(
        "change",
        "confirmed {}",
        "Confirmed an operation",
        "confirmed",
    ),
    "reopen_dispute": Action(
        "change", "reopened a dispute on {}", "Reopened a dispute", "labelled"
    ),
    "undo_edit": Action("change", "took back an edit of {}", "Took back an edit", "labelled"),
    "assign_raters": Action("change", "gave {} to raters", "Assigned raters"),
    "take_back_rating": Action("change", "took back a rating of {}", "Took back a rating"),
    "hand_in_rating": Action("change", "handed in their rating of {}", "Handed in a rating"),
    "reopen_rating": Action("change", "reopened a rating of {}", "Reopened a rating"),
    "settle_raters": Action(
        "change", "settled between the raters of {}", "Settled between raters", "labelled"
    ),
    "undo_settlement": Action(
        "change", "took back a settlement on {}", "Took back a settlement", "labelled"
    ),
    "lock_reference": Action("change", "locked the reference of {}", "Locked a reference"),
    "unlock_reference": Action("change", "unlocked the reference of {}", "Unlocked a reference"),
    "assign_study": Action("change", "changed who reads {}", "Assigned a study"),
    "take_study": Action("change", "took over the review of {}", "Took a review", "taken"),
    "move_review": Action("change", "moved the review of {} to another reading", "Moved a review"),
    "put_study_back": Action("change", "put {} back on the worklist", "Put a study back"),
    "save_finding": Action("change", "saved a finding in {}", "Saved a finding", "labelled"),
    "dismiss_frames": Action("change", "dismissed frames of {}", "Dismissed frames", "labelled"),
    "remove_verdict": Action(
        "change", "took back a verdict on {}", "Took back a verdict", "labelled"
    ),
    "set_landmarks": Action("change", "set the landmarks of {}", "Set landmarks", "labelled"),
    "set_bookmark": Action(
        "change", "changed what to look at again in {}", "Marked to look again", "labelled"
    ),
    "ask_opinion": Action("change", "asked for a second opinion on {}", "Asked for an opinion"),
    "give_opinion": Action("change", "gave a second opinion on {}", "Gave an opinion", "commented"),
    "close_opinion": Action("change", "closed a question on {}", "Closed a question", "commented"),
    "write_report": Action("change", "wrote in the report on {}", "Wrote in a report", "labelled"),
    "draft_import": Action("change", "uploaded label files to {}", "Uploaded label files"),
    "import_labels": Action("change", "imported labels into {}", "Imported labels", "labelled"),
    "undo_import": Action("change", "undid an import into {}", "Undid an import", "labelled"),
    "save_mapping": Action("change", "saved a mapping in {}", "Saved a mapping"),
    "delete_mapping": Action("change", "deleted a mapping of {}", "Deleted a mapping"),
    "start_round": Action("change", "started a round in {}", "Started a round"),
    "cancel_job": Action("change", "cancelled a job in {}", "Cancelled a job"),
    "activate_model": Action("change", "changed the active model of {}", "Activated a model"),
    "change_encoder": Action("change", "changed the encoder of {}", "Changed the encoder"),
    "preview_model": Action("change", "uploaded a model to {}", "Uploaded a model"),
    "pack_model": Action("change", "prepared a model of {} for download", "Prepared a download"),
    "measure_model": Action(
        "change",
        "had a model of {} measured on the test videos",
        "Measured a model on the test set",
    ),
    "import_predictions": Action("change", "imported predictions into {}", "Imported predictions"),
    "import_model": Action("change", "imported a model into {}", "Imported a model"),
    "take_snapshot": Action("change", "took a snapshot of {}", "Took a snapshot"),
    "prepare_dataset": Action("change", "had a dataset of {} made", "Prepared a dataset"),
    "delete_dataset": Action("change", "deleted a dataset of {}", "Deleted a snapshot or export"),
    "restore": Action("change", "restored the installation from a backup", "Restored a backup"),
    "export_labels": Action("export", "exported the labels of {}", "Exported labels"),
    "export_report": Action("export", "downloaded the report on {}", "Downloaded a report"),
    "export_model": Action("export", "downloaded a model of {}", "Downloaded a model"),
    "export_dataset": Action("export", "exported {} in a dataset", "Exported a dataset"),
    "export_pseudonyms": Action(
        "export", "downloaded the key to the pseudonyms of {}", "Downloaded the pseudonyms’ key"
    ),
    "export_audit": Action("export", "exported the audit log", "Exported the audit log"),
    "back_up": Action("export", "backed up the installation", "Made a backup"),
    "sign_report": Action("signature", "signed the report on {}", "Signed a report"),
    "amend_report": Action("signature", "reopened the signed report on {}", "Reopened a report"),
    "cancel_amendment": Action(
        "signature", "cancelled the amendment of the report on {}", "Cancelled an amendment"
    ),
    "sign_in": Action("account", "signed in", "Signed in"),
    "fail_sign_in": Action("account", "failed to sign in as {}", "Failed to sign in"),
    "throttle_sign_in": Action(
        "account", "was made to wait, after too many tries, to sign in as {}", "Was made to wait"
    ),
    "refuse_sign_on": Action(
        "account", "was refused entry through single sign-on", "Was refused at sign-on"
    ),
    "link_sign_on": Action(
        "account", "linked their account to single sign-on", "Linked single sign-on"
    ),
    "change_mail": Action("account", "changed their mail settings", "Changed their mail settings"),
    "sign_out": Action("account", "signed out", "Signed out"),
    "create_account": Action("account", "created an account for {}", "Created an account"),
    "change_account": Action("account", "changed the account of {}", "Changed an account"),
    "change_password": Action("account", "changed their password", "Changed their password"),
    "create_token": Action("account", "created an API token", "Created an API token"),
    "revoke_token": Action("account", "revoked an API token", "Revoked an API token"),
    "invite": Action("account", "made a one-time link for {}", "Made a one-time link"),
    "accept_invitation": Action(
        "account", "set their password with a link, and signed in", "Used a password link"
    ),
}
