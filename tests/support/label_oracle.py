"""The rules of `resolve` for definite labels, said again frame by frame and without arrays."""

from endoloop.methods import UNKNOWN


def definite_labels(labels, frames, samples):
    """The definite label of each frame that has one."""
    held, under_tail, vouched_until = {}, {}, 0
    tail = []  # The frames that the last edit has claimed, but not got to.

    def drop_tail():
        for frame in tail:
            held.pop(frame)
            if frame in under_tail:
                held[frame] = under_tail[frame]

    def after_one_sample(frame):
        return [*(each for each in samples if each >= frame), frames, frames][1]

    head = frames
    for label in labels:
        covered = range(label.start, label.end)
        if label.phase == UNKNOWN:
            continue
        if label.source == "edited":
            is_open_ended = label.end == frames and label.start >= vouched_until
            head = label.start if is_open_ended else max(head, label.end)
            tail = range(after_one_sample(head), frames)
        elif set(covered) & set(tail):
            under_tail |= {frame: held[frame] for frame in range(head, tail[0])}
            drop_tail()
            head, tail = frames, []
        if label.source != "answered":
            held |= dict.fromkeys(covered, label)
        if label.source in {"adjudicated", "imported"}:
            under_tail |= dict.fromkeys(covered, label)
        if label.source in {"imported", "confirmed"}:
            vouched_until = max(vouched_until, label.end)
    drop_tail()
    return held
