import os

from endoloop.core.jobs.broker import celery_app, find_fault
from tests.support.certificates import certificate_for_localhost
from tests.support.servers import free_port, listening, program


def test_over_tls_the_certificate_and_its_name_are_checked(tmp_path):
    certificate, port = certificate_for_localhost(tmp_path), free_port()
    options = ["--bind", "127.0.0.1", "--port", 0, "--tls-port", port, "--tls-auth-clients", "no"]
    options += ["--tls-cert-file", certificate.path, "--tls-key-file", certificate.key]
    trusted = f"?ssl_ca_certs={certificate.path}"
    with listening(port, program("redis-server"), *options, "--save", "", cwd=tmp_path):
        assert find_fault(f"rediss://localhost:{port}/0{trusted}") is None
        assert "not trusted" in find_fault(f"rediss://localhost:{port}/0")
        assert "another host" in find_fault(f"rediss://127.0.0.1:{port}/0{trusted}")
    assert "cannot be reached" in find_fault(f"rediss://localhost:{port}/0{trusted}")


def test_another_applications_celery_settings_change_nothing(tmp_path, monkeypatch):
    for name in ["BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"]:
        monkeypatch.setitem(os.environ, f"CELERY_{name}", "memory://")
    monkeypatch.setenv("CELERY_CONFIG_MODULE", "no_such_module")
    url = f"sqla+sqlite:///{tmp_path}/broker.db"
    app = celery_app(url)
    assert (app.conf.broker_read_url, app.conf.broker_write_url) == (url, url)
    assert app.conf.result_backend is None
