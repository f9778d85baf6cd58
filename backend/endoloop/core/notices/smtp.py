"""Handing one mail to the server, never without TLS."""

import smtplib
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from endoloop.kit.errors import EndoloopError
from endoloop.kit.settings import Settings
from endoloop.kit.tls import explain_connection_failure, tls_context

_PATIENCE_S = 20


class MailError(EndoloopError):
    pass


def send(settings: Settings, address: str, subject: str, text: str) -> None:
    own_host = urlsplit(settings.public_url or "").hostname
    try:
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"] = settings.mail_from, address, subject
        mail["Date"], mail["Message-ID"] = formatdate(usegmt=True), make_msgid(domain=own_host)
        mail["Auto-Submitted"] = "auto-generated"
        mail.set_content(text)
        _hand_over(settings, mail, own_host)
    except (OSError, ValueError) as error:
        raise MailError(f"The mail server did not take it: {_cause_of(error)}.") from error


def _hand_over(settings: Settings, mail: EmailMessage, own_host: str | None) -> None:
    url, tls = urlsplit(settings.smtp_url or ""), tls_context(settings.ca_file)
    host = url.hostname or ""
    server: smtplib.SMTP
    if url.scheme == "smtps":
        server = smtplib.SMTP_SSL(host, url.port or 465, own_host, timeout=_PATIENCE_S, context=tls)
    else:
        server = smtplib.SMTP(host, url.port or 587, own_host, timeout=_PATIENCE_S)
    with closing(server):
        if url.scheme != "smtps":
            server.starttls(context=tls)
        if url.username:
            server.login(unquote(url.username), unquote(url.password or ""))
        server.send_message(mail)
        with suppress(OSError):  # It has the mail, which must not be sent again.
            server.quit()


def _cause_of(error: Exception) -> str:
    match error:
        case smtplib.SMTPNotSupportedError():
            return "it offers no STARTTLS, or no way to sign in"
        case smtplib.SMTPAuthenticationError() | UnicodeEncodeError():
            return "it refused the user name or password"
        case smtplib.SMTPRecipientsRefused():
            return f"it refused the address (code {min(error.recipients.values())[0]})"
        case smtplib.SMTPSenderRefused():
            return f"it refused the sender (code {error.smtp_code})"
        case smtplib.SMTPResponseException():
            return f"it answered with code {error.smtp_code}"
    return explain_connection_failure(error)
