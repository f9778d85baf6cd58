import numpy as np
import pytest
import torch

from endoloop.media.pictures import Size
from endoloop.methods import UNKNOWN
from endoloop_worker.surgical.finetuning import Clips
from endoloop_worker.training.augmentation import capsule_augmentation, clip_augmentation
from endoloop_worker.training.loading import load
from endoloop_worker.training.schedule import Schedule

SIZE = Size(12, 12)


def test_an_epoch_shows_each_labelled_clip_once_with_its_last_frames_phase(operations):
    clips = Clips(operations, 3, SIZE, Schedule(clips_per_step=6))
    seen = []
    for step in range(4):
        packs, samples, phases = clips.draw(step)
        seen += zip(packs[:, -1].tolist(), samples.tolist(), strict=True)
        brightest = clips[step].pictures[:, -1].sum((1, 2)).argmax(1)
        assert brightest.tolist() == phases.tolist()
    assert sorted(seen) == [
        (number, [max(end - 2, 0), max(end - 1, 0), end])
        for number, operation in enumerate(operations)
        for end in np.flatnonzero(operation.phases != UNKNOWN)
    ]
    assert not np.array_equal(clips.draw(0).samples, clips.draw(4).samples)


@pytest.mark.filterwarnings("ignore:.*fork", "ignore:This DataLoader will create")
def test_worker_processes_give_the_same_batches_in_order(operations):
    clips = Clips(operations, 3, SIZE, Schedule())
    loaded = list(load(clips, range(2, 7), torch.device("cpu"), workers=2))
    torch.testing.assert_close(loaded, [clips[step] for step in range(2, 7)])


def test_one_transform_serves_all_frames_of_a_clip_and_each_clip_has_its_own():
    torch.manual_seed(0)
    clips = clip_augmentation(Size(20, 20), padding=0)(torch.rand(3, 24, 24).repeat(4, 10, 1, 1, 1))
    assert clips.shape == (4, 10, 3, 20, 20)
    torch.testing.assert_close(clips, clips[:, :1].expand_as(clips))
    assert len(clips[:, 0].unique(dim=0)) == 4


def test_a_clip_is_cropped_at_its_own_scale_and_greys_stay_grey():
    torch.manual_seed(0)
    clips = torch.full((64, 1, 3, 50, 70), 0.3)
    clips[..., 20:30, 30:40] = 0.7
    changed = clip_augmentation(Size(60, 40), padding=0)(clips)
    torch.testing.assert_close(changed, changed[:, :, :1].expand_as(changed))
    squares = changed[:, 0, 0] > changed[:, 0, 0].flatten(1).median(1).values.view(-1, 1, 1) + 0.1
    assert (squares.sum((1, 2)) - 100).abs().max() <= 6
    lefts = squares.any(1).int().argmax(1)
    assert 19 <= lefts.min() <= 21
    assert 28 <= lefts.max() <= 30


def test_capsule_frames_turn_every_way_and_keep_their_colour():
    torch.manual_seed(0)
    frames = torch.zeros(24, 16, 3, 16, 16)
    frames[..., 0, 2:5, 6:9] = 0.5
    turned = capsule_augmentation()(frames)
    assert turned[:, :, 0].unique().tolist() == [0, 0.5]
    assert not turned[:, :, 1:].any()
    quarters = turned[:, 0, 0].view(24, 2, 8, 2, 8).sum((2, 4)).flatten(1).argmax(1)
    assert quarters.unique().tolist() == [0, 1, 2, 3]
