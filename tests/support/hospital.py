"""A hospital's sign-on provider and mail server, on loopback and under its own authority."""

import json
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy
from itertools import count
from pathlib import Path

import httpx
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.servers import free_port, listening, program

_numbers = count(1)


class Provider:
    def __init__(self, folder, certificate, public_url):
        self.port, self.certificate, self.public_url = free_port(), certificate, public_url
        self.people, self.people_file = {}, folder / "people.json"
        self.settings = {
            "public_url": public_url,
            "ca_file": certificate.path,
            "oidc_issuer": f"https://localhost:{self.port}",
            "oidc_client_id": "endoloop",
            "oidc_client_secret": "a secret",
            "oidc_admin_groups": "it",
            "oidc_surgeon_groups": "CN=Surgeons,OU=Staff; surgery",
            "oidc_physician_groups": "gastro",
        }

    def running(self):
        files = self.certificate.path, self.certificate.key, self.people_file
        script, back = Path(__file__).with_name("provider.mjs"), f"{self.public_url}/sign-on"
        return listening(self.port, program("node"), script, self.port, *files, back)

    def employ(self, *groups, **claims):
        """Returns their subject."""
        subject = f"staff-{next(_numbers)}"
        self.people[subject] = {"preferred_username": subject, "name": subject.title(), **claims}
        self.move(subject, *groups)
        return subject

    def move(self, subject, *groups, **claims):
        self.people[subject] |= {"groups": groups, **claims}
        self.people_file.write_text(json.dumps(self.people))

    def visit(self, url, subject):
        """As a browser would. Returns the code and the state that it is sent back with."""
        trust = ssl.create_default_context(cafile=self.certificate.path)
        with httpx.Client(verify=trust, trust_env=False, timeout=60) as browser:
            form = browser.get(url).next_request.url
            resumed = browser.get(form, params={"subject": subject}).next_request.url
            back = browser.get(resumed).next_request.url
        return {name: back.params[name] for name in ("code", "state")}


class MailServer:
    def __init__(self, certificate):
        self.port, self.certificate, self.mails = free_port(), certificate, []
        self.while_receiving = lambda: None
        self.settings = {
            "ca_file": certificate.path,
            "mail_from": "Endoloop <endoloop@hospital.test>",
            "smtp_url": f"smtp://mailer:p%40ss@localhost:{self.port}",
        }

    @contextmanager
    def running(self, tls="tls_context"):
        """`tls` is aiosmtpd's name for STARTTLS, or "ssl_context" for TLS at once, or None."""
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self.certificate.path, self.certificate.key)
        server = Controller(
            self,
            "127.0.0.1",
            self.port,
            server_hostname="localhost",
            ready_timeout=60,
            authenticator=self._authenticate,
            auth_require_tls=False,
            **{tls: context} if tls else {},
        )
        server.start()
        try:
            yield
        finally:
            server.stop()

    def _authenticate(self, _server, _session, _envelope, _mechanism, given):
        return AuthResult(success=tuple(given) == (b"mailer", b"p@ss"), handled=False)

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        self.while_receiving()
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def mails_to(self, address):
        return [mail for mail in self.mails if mail["To"] == address]
