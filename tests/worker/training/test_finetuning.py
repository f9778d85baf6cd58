import json
from dataclasses import replace

import numpy as np
import pytest
import timm
import torch
from safetensors.torch import load_file

from endoloop.kit.errors import EndoloopError, InputError
from endoloop.media.packs import Pack
from endoloop.media.pictures import decode_picture
from endoloop.methods import UNKNOWN
from endoloop.methods.encoders import EncoderSpec
from endoloop.methods.workload import CLIPS_PER_STEP, surgical_steps
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.surgical.finetuning import finetune_on_operations, surgical_recipe
from endoloop_worker.surgical.scoring import score_clips
from endoloop_worker.training import memory
from endoloop_worker.training.schedule import Schedule
from endoloop_worker.training.stepping import Stepper

CPU = torch.device("cpu")
WHOLE = EncoderSpec(name="any")
SHORT = Schedule(most_steps=6, clips_per_step=2, checkpoint_seconds=0)


class KilledError(Exception):
    pass


@pytest.fixture
def finetune(tiny_encoder, operations, tmp_path):
    """Gives the steps that were taken, and all the weights that came of them."""

    def run(name, schedule=SHORT, operations=operations, killed_after=None):
        shares, folder = [], tmp_path / name

        def report(share):
            shares.append(share)
            if len(shares) == killed_after:
                raise KilledError

        head = finetune_on_operations(
            *(EncoderSpec(name=str(tiny_encoder)), operations, 3, 2, schedule),
            checkpoints=folder,
            out=folder / "encoder",
            report=report,
        )
        return len(shares) - 1, head.state_dict() | load_file(folder / "encoder/model.safetensors")

    return run


def encode(folder, stills, spec=WHOLE):
    with Pack(stills) as pack:
        return Encoder(spec.but(name=str(folder))).encode([decode_picture(each) for each in pack])


def test_the_head_names_phases_from_the_written_encoder(
    tiny_encoder, operations, tmp_path, monkeypatch
):
    monkeypatch.setattr("endoloop_worker.surgical.finetuning._FAST_RATE", 1e-2)  # for fewer steps
    schedule, out = Schedule(epochs=3, clips_per_step=6), tmp_path / "out"
    head = finetune_on_operations(
        EncoderSpec(name=str(tiny_encoder)),
        operations,
        3,
        2,
        schedule,
        checkpoints=tmp_path,
        out=out,
    )
    assert (
        Encoder(EncoderSpec(name=str(out))).version
        != Encoder(EncoderSpec(name=str(tiny_encoder))).version
    )
    config = json.loads((out / "config.json").read_text())
    assert config["pretrained_cfg"]["input_size"] == [3, 36, 36]  # as 250 is to 224
    named = score_clips(head, encode(out, operations[0].stills)).probabilities.argmax(1)
    labelled = operations[0].phases != UNKNOWN
    assert (named == operations[0].phases)[labelled].mean() > 0.8


def test_a_run_killed_in_either_stage_resumes_to_the_same_weights(finetune):
    steps, unbroken = finetune("unbroken")
    assert steps == 6
    for killed_after in (2, 1, 2):  # within the first stage, at its end, and within the second
        with pytest.raises(KilledError):
            finetune("broken", killed_after=killed_after)
    for steps_left in (1, 0):
        steps, resumed = finetune("broken")
        assert steps == steps_left
        torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)


def test_a_checkpoint_of_other_labels_or_settings_is_ignored(finetune, operations):
    schedule = replace(SHORT, most_steps=2)
    assert finetune("run", schedule)[0] == 2
    operations[0].phases[0] = 1
    assert finetune("run", schedule)[0] == 2
    assert finetune("run", replace(schedule, epochs=3))[0] == 2


def test_the_stages_have_the_papers_rates_and_the_first_leaves_out_the_block(
    tiny_encoder, operations
):
    recipe = surgical_recipe(EncoderSpec(name=str(tiny_encoder)), operations, 3, 2, Schedule())
    parts = recipe.backbone, recipe.head.lstm, recipe.head.non_local
    found = []
    for stage in recipe.stages:
        optimiser = stage.optimiser()
        rates = {each: group["lr"] for group in optimiser.param_groups for each in group["params"]}
        found.append((type(optimiser).__name__, [rates.get(next(p.parameters())) for p in parts]))
        assert stage.steps == 25 * 3  # 24 clips
        assert [stage.rate(step) for step in (8, 9, 74)] == pytest.approx([1, 0.1, 1e-8])
    assert found == [("SGD", [5e-5, 5e-4, None]), ("Adam", [5e-5, 5e-5, 5e-4])]
    assert surgical_steps(24, 25) * CLIPS_PER_STEP == recipe.steps * 10

    capped = surgical_recipe(
        EncoderSpec(name=str(tiny_encoder)), operations, 3, 2, Schedule(most_steps=50)
    ).stages
    assert [(stage.steps, stage.rate(2), stage.rate(3)) for stage in capped] == [(25, 1, 0.1)] * 2


def step_within(room, tiny_encoder, operations):
    """A step on four clips of four frames, where only `room` pictures fit at once."""

    def allocate(_module, inputs):
        if len(inputs[0]) > room:
            torch.empty(2**60, dtype=torch.uint8)

    recipe = surgical_recipe(
        EncoderSpec(name=str(tiny_encoder)), operations, 3, 4, Schedule(clips_per_step=4)
    )
    recipe.head.dropout.p = 0
    stepper, stage = Stepper(recipe, CPU), recipe.stages[0]
    recipe.backbone.register_forward_pre_hook(allocate)
    torch.manual_seed(0)
    stepper.step(stage, stage.optimiser(), stepper.prepare(recipe.batches[0]))
    return stepper.at_once, [each.grad for each in recipe.backbone.parameters()]


def test_running_out_of_memory_halves_the_batch_and_keeps_the_gradient(
    tiny_encoder, operations, monkeypatch
):
    monkeypatch.setattr(
        "endoloop_worker.training.stepping.training_precision", lambda _: torch.float32
    )
    _, whole = step_within(16, tiny_encoder, operations)
    for room, halved in ((11, 8), (3, 2)):  # two clips, and half of one
        at_once, gradients = step_within(room, tiny_encoder, operations)
        assert at_once == halved
        torch.testing.assert_close(gradients, whole, rtol=1e-3, atol=1e-6)
    with pytest.raises(EndoloopError, match="even one picture at a time"):
        step_within(0, tiny_encoder, operations)


def test_a_cpu_takes_only_as_many_pictures_as_fit_its_budget(monkeypatch):
    monkeypatch.setattr(memory, "_CPU_ACTIVATION_BYTES", 7 * (3 + 5) * 64 * 4)
    network = torch.nn.Sequential(torch.nn.Conv2d(3, 5, 1), torch.nn.ReLU())
    assert memory.pictures_that_fit_a_cpu(network, torch.ones(3, 8, 8)) == 7


def test_a_network_of_one_size_is_trained_at_that_size(operations, tmp_path):
    shape = {"img_size": 32, "embed_dim": 12, "depth": 2, "num_classes": 2}
    overlay = {"input_size": (3, 32, 32)}
    network = timm.create_model("vit_tiny_patch16_224", pretrained_cfg_overlay=overlay, **shape)
    folder, out = str(tmp_path / "vit"), tmp_path / "out"
    timm.models.save_for_hf(network, folder, model_args=shape, safe_serialization=True)
    schedule = replace(SHORT, most_steps=2)
    finetune_on_operations(
        EncoderSpec(name=folder), operations, 3, 2, schedule, checkpoints=tmp_path, out=out
    )
    assert encode(out, operations[0].stills).shape == (16, 12)


def test_labels_of_one_kind_are_refused(tiny_encoder, operations):
    one_phase = [replace(operations[0], phases=np.zeros(16, int))]
    with pytest.raises(InputError, match="only one phase"):
        surgical_recipe(EncoderSpec(name=str(tiny_encoder)), one_phase, 3, 2, SHORT)
