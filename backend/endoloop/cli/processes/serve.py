"""`endoloop serve`, `demo` and `migrate`."""

from pathlib import Path
from typing import Annotated

import typer

from endoloop.cli.options import DataDir, EncoderName, Host, Port, load_settings


def serve(
    data_dir: DataDir = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    encoder: EncoderName = None,
    worker: Annotated[bool, typer.Option(help="Run a worker too.")] = True,
) -> None:
    """Run the API, the web interface and a worker."""
    from endoloop.cli.processes.server import running_server
    from endoloop.core.accounts.service import invite_first_admin

    settings = load_settings(data_dir=data_dir, encoder=encoder)
    with running_server(settings, host, port, with_workers=worker) as server:
        with server.installation.transaction() as db:
            invitation = invite_first_admin(db)
        print(f"The data folder is {settings.data_dir}")
        print(f"Endoloop is at {server.url}", flush=True)
        if invitation:
            print(f"Set up the admin with this one-time link: {server.url}{invitation}", flush=True)
        server.wait()


def demo(
    data_dir: DataDir = Path("endoloop-demo"),
    host: Host = "127.0.0.1",
    port: Port = 8000,
    encoder: EncoderName = None,
) -> None:
    """Serve two sample projects, made from generated footage by the real pipeline."""
    from endoloop.cli.processes.server import running_server
    from endoloop.demo.setup import set_up_demo

    # A hospital's settings may be in the environment; sample accounts must never land there.
    unset = ["database_url", "broker_url", "storage_url"]
    unset += ["oidc_issuer", "password_only_for", "smtp_url"]
    settings = load_settings(data_dir=data_dir, encoder=encoder).model_copy(
        update=dict.fromkeys(unset)
    )
    with running_server(settings, host, port, with_workers=True) as server:
        usernames, password = set_up_demo(server.installation, lambda step: print(step, flush=True))
        print(f"\nThe demo is ready at {server.url}")
        print(f"Sign in as {', '.join(usernames)} with the password {password}", flush=True)
        server.wait()


def migrate(data_dir: DataDir = None) -> None:
    """Bring the database up to this release, as `serve` does when it starts."""
    from endoloop.kit.migrate import open_installation, revisions

    open_installation(load_settings(data_dir=data_dir))
    print(f"The tables are at revision {revisions()[-1]}.")
