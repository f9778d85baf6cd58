"""What a model worker computes on. It finds out without importing torch itself."""

import fcntl
import itertools
import multiprocessing
import os
import socket
import subprocess
from multiprocessing.connection import Connection

from endoloop.kit import keys
from endoloop.kit.logs import configure_logs
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage
from endoloop_worker.runtime.processes import follow_parent

_LIST_GPUS = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]


def take_gpu(storage: Storage) -> None:
    """Leave this process and its later children one GPU: one that the fewest workers have.

    The locks lie in the data folder, which containers share, and end with the process.
    """
    if not (gpus := _visible_gpus()):
        return
    folder = storage.local.path(keys.GPU_LOCKS)
    folder.mkdir(parents=True, exist_ok=True)
    for sharers in itertools.count():
        for gpu in gpus:
            # Unlike a UUID, a number means another GPU on each machine.
            name = f"{socket.gethostname()}-{gpu}" if gpu.isdigit() else gpu.replace("/", "-")
            lock = os.open(folder / f"{name}.{sharers}", os.O_CREAT | os.O_RDWR, 0o600)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                os.close(lock)
            else:
                os.environ["CUDA_VISIBLE_DEVICES"] = gpu
                return


def device_name(settings: Settings) -> str:
    """As a job's process sees it. Call once the supervisor exists."""
    processes = multiprocessing.get_context("forkserver")
    answer, sender = processes.Pipe(duplex=False)
    process = processes.Process(target=_describe_device, args=(settings, sender))
    process.start()
    sender.close()
    name = answer.recv()
    process.join()
    return str(name)


def _visible_gpus() -> list[str]:
    if (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return chosen.replace(",", " ").split()
    try:
        listed = subprocess.run(_LIST_GPUS, capture_output=True, text=True, check=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return []
    return listed.stdout.split()


def _describe_device(settings: Settings, sender: Connection) -> None:
    import torch

    from endoloop_worker.encoders.hardware import best_device

    follow_parent()
    configure_logs(settings)
    device = best_device()
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"
    sender.send(name)
