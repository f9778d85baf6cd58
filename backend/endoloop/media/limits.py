"""The most that footage may be. Each is well above what a recorder or a capsule produces."""

from endoloop.kit.errors import FootageError

MAX_BYTES = 200 * 10**9
MAX_PIXELS, MAX_SIDE = 40 * 10**6, 16_384
MAX_HOURS = 48
MAX_GAP_HOURS = 4  # The playable copy cannot show one frame for five.
MAX_FRAMES = 10_000_000
MAX_PICTURES = 500_000
MAX_PICTURE_BYTES = 200 * 10**6
MAX_ZIP_EXPANSION = 100

TOO_MANY_PIXELS = (
    f"the picture is past the limit of {MAX_PIXELS // 10**6} megapixels or {MAX_SIDE:,} a side"
)


def require_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise FootageError(
            name, f"it has {size / 1e9:,.1f} GB, and the limit is {MAX_BYTES // 10**9} GB"
        )


def require_pixels(width: int, height: int, name: str) -> None:
    if has_too_many_pixels(width, height):
        raise FootageError(name, TOO_MANY_PIXELS)


def has_too_many_pixels(width: int, height: int) -> bool:
    return width * height > MAX_PIXELS or max(width, height) > MAX_SIDE


def require_gap(seconds: float, name: str) -> None:
    if seconds > MAX_GAP_HOURS * 3600:
        raise FootageError(
            name,
            f"its clock jumps by {seconds / 3600:.1f} hours, and the limit for a gap is "
            f"{MAX_GAP_HOURS}. Does it hold two recordings?",
        )


def require_length(frames: int, seconds: float, name: str) -> None:
    if frames > MAX_FRAMES:
        raise FootageError(name, f"the video has more than the limit of {MAX_FRAMES:,} frames")
    if seconds > MAX_HOURS * 3600:
        raise FootageError(name, f"the video is longer than the limit of {MAX_HOURS} hours")
