"""What a download tells the hub, and a GPU that cannot be used."""

import threading
import warnings
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
from huggingface_hub import constants

from endoloop.kit.errors import InputError
from endoloop_worker.encoders.hardware import best_device
from endoloop_worker.encoders.weights import load_pretrained


@pytest.fixture
def hub_requests(monkeypatch, tmp_path):
    """The headers that reach a hub on loopback, which has no repository."""
    seen = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            seen.append(self.headers)
            self.send_response(404)
            self.send_header("X-Error-Code", "RepoNotFound")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        url = f"http://127.0.0.1:{hub.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        yield seen
        hub.shutdown()


@pytest.mark.parametrize(("own", "sent"), [("", None), ("hf_ours", "Bearer hf_ours")])
def test_a_download_sends_no_telemetry_and_only_our_token(hub_requests, monkeypatch, own, sent):
    monkeypatch.setenv("HF_TOKEN", "hf_personal")
    monkeypatch.setenv("ENDOLOOP_HF_TOKEN", own)
    with pytest.raises(InputError, match="ENDOLOOP_HF_TOKEN"):
        load_pretrained("hf-hub:owner/gated")
    assert {headers["Authorization"] for headers in hub_requests} == {sent}
    assert not any("torch" in headers["User-Agent"] for headers in hub_requests)


def has_no_kernel(*_, **__):
    warnings.warn("sm_61 is not compatible with the current PyTorch installation", stacklevel=1)
    raise RuntimeError("CUDA error: no kernel image is available for execution on the device")


def has_old_driver():
    warnings.warn("CUDA initialization: The NVIDIA driver on your system is too old", stacklevel=1)
    return False


@pytest.mark.parametrize(
    ("is_available", "lines"), [(lambda: True, 1), (has_old_driver, 1), (lambda: False, 0)]
)
def test_a_gpu_that_cannot_run_gives_one_line_and_the_cpu(
    monkeypatch, caplog, recwarn, request, is_available, lines
):
    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    monkeypatch.setattr(torch, "ones", has_no_kernel)
    best_device.cache_clear()
    request.addfinalizer(best_device.cache_clear)
    assert best_device() == best_device() == torch.device("cpu")
    assert caplog.text.count("so the CPU is used") == lines
    assert not recwarn
