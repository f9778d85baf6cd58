"""The name of every stored file. Nothing else builds one."""

INSTALLATION_ID = "installation-id"
DEMO_READY = "demo-ready"
SHARED_FOLDERS = ("videos", "models", "projects")
"""What every machine needs, and a bucket holds if there is one."""

# Only in a bucket.
LAST_RECALL, TRIAL, MOVING_FROM = "last-recall", "trial", "moving-from"

# Always in the data folder, which is `storage.local`.
GPU_LOCKS = "gpu-locks"
SCRATCH = "scratch"
JOBS_SCRATCH = f"{SCRATCH}/jobs"
UPLOADS = "uploads"
CACHE = "bucket-cache"
MOVE_JOURNAL, MOVED_ID = "move-journal", "moved-installation-id"
DATABASE, BROKER = "endoloop.db", "broker.db"
LOCAL = (GPU_LOCKS, SCRATCH, UPLOADS, CACHE, MOVE_JOURNAL, MOVED_ID, f"{DATABASE}*", f"{BROKER}*")

TOP_LEVEL = (INSTALLATION_ID, DEMO_READY, *SHARED_FOLDERS, *LOCAL)
"""Patterns for all that a data folder holds."""


def job_scratch(job_id: int, attempt: int) -> str:
    return f"{JOBS_SCRATCH}/{job_id}-{attempt}"


def upload(user_id: int, upload_id: str) -> str:
    return f"{UPLOADS}/{user_id}/{upload_id}"


def upload_description(user_id: int, upload_id: str) -> str:
    return f"{upload(user_id, upload_id)}.info"


def video(video_id: int) -> str:
    """All of a video's files lie below this, so that deleting it leaves nothing behind."""
    return f"videos/{video_id}"


def source(video_id: int, part: int) -> str:
    return f"{video(video_id)}/sources/{part}"


def all_media(video_id: int) -> str:
    return f"{video(video_id)}/media"


def media(video_id: int, name: str) -> str:
    return f"{all_media(video_id)}/{name}"


def all_features(video_id: int) -> str:
    return f"{video(video_id)}/features"


def features(video_id: int, encoder_version: str) -> str:
    """The sample rate is no part of this key, because a project's rate never changes."""
    return f"{all_features(video_id)}/{encoder_version}.npy"


def chunks(video_id: int, encoder_version: str) -> str:
    return f"{all_features(video_id)}/{encoder_version}-chunks"


def chunk(video_id: int, encoder_version: str, number: int) -> str:
    return f"{chunks(video_id, encoder_version)}/{number}.npy"


def predictions(video_id: int) -> str:
    return f"{video(video_id)}/predictions"


def prediction(video_id: int, model_id: int) -> str:
    return f"{predictions(video_id)}/{model_id}.npz"


def imported_prediction(video_id: int, round_number: int) -> str:
    """Apart from `predictions`, which a mask deletes: nothing could make this one again."""
    return f"{video(video_id)}/imported-predictions/{round_number}.npz"


def readings(video_id: int) -> str:
    return f"{video(video_id)}/readings"


def reading(video_id: int, reading_id: int) -> str:
    return f"{readings(video_id)}/{reading_id}.npz"


def all_descriptors(video_id: int) -> str:
    """Among the readings, so that a new mask deletes them too."""
    return f"{readings(video_id)}/descriptors"


def descriptors(video_id: int, encoder_version: str) -> str:
    return f"{all_descriptors(video_id)}/{encoder_version}.npy"


def screening(video_id: int) -> str:
    """What screening measured. A mask leaves it, so that corrections can be learned from."""
    return f"{video(video_id)}/screening.npz"


def exports(video_id: int) -> str:
    return f"{video(video_id)}/exports"


def export(video_id: int, export_id: int) -> str:
    return f"{exports(video_id)}/{export_id}"


def exported_footage(video_id: int, export_id: int, mask_revision: int) -> str:
    """With the revision, so that what an older mask let through can never be found."""
    return f"{export(video_id, export_id)}/{mask_revision}"


def report(video_id: int, version: int, file_format: str) -> str:
    return f"{video(video_id)}/reports/{version}.{file_format}"


def weights(model_id: int) -> str:
    return f"models/{model_id}.safetensors"


def lesion_places(model_id: int) -> str:
    return f"models/{model_id}-lesion-places.json"


def encoders(project_id: int) -> str:
    return f"projects/{project_id}/encoders"


def tuned_encoder(project_id: int, round_number: int) -> str:
    return f"{encoders(project_id)}/{round_number}"


def encoder_files(project_id: int, encoder_id: int) -> str:
    return f"{encoders(project_id)}/id-{encoder_id}"


def encoder_copy(project_id: int, encoder_id: int) -> str:
    """A folder."""
    return f"{encoder_files(project_id, encoder_id)}/weights"


def calibration(project_id: int, encoder_id: int) -> str:
    return f"{encoder_files(project_id, encoder_id)}/calibration.safetensors"


def packed_encoder(project_id: int, encoder_id: int) -> str:
    """A folder of its weights, as a bundle holds them."""
    return f"{encoder_files(project_id, encoder_id)}/packed"


def packed_spec(project_id: int, encoder_id: int) -> str:
    return f"{packed_encoder(project_id, encoder_id)}.json"


def arriving_bundles(project_id: int) -> str:
    return f"projects/{project_id}/arriving-bundles"


def arriving_bundle(project_id: int, round_number: int) -> str:
    """Unpacked, until the round's job has made a model of it."""
    return f"{arriving_bundles(project_id)}/{round_number}"


def checkpoints(project_id: int) -> str:
    return f"projects/{project_id}/checkpoints"


def checkpoint(project_id: int, round_number: int) -> str:
    return f"{checkpoints(project_id)}/{round_number}"


def tuning_labels(project_id: int, round_number: int) -> str:
    """Its arrays are named by a video's id and their place among that video's: "17 0"."""
    return f"{checkpoint(project_id, round_number)}.npz"
