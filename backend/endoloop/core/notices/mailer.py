"""Mailing unread notices, from a thread of the server.

A mail is written when it is sent, so it tells only of what still stands. No transaction is open
meanwhile: a lease on the mailbox keeps other processes away.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Event, Thread

from sqlalchemy import Select, func, select, update

from endoloop.core.accounts.tables import UserRow
from endoloop.core.notices import smtp
from endoloop.core.notices.inbox import list_notices
from endoloop.core.notices.mailboxes import address_of, lock_mailbox
from endoloop.core.notices.schemas import Notice
from endoloop.core.notices.tables import MailboxRow, NoticeRow
from endoloop.kit.db import Installation, Transaction

QUIET = timedelta(minutes=2)
"""So that work which is handed out piece by piece makes one mail."""
LONGEST_WAIT = timedelta(minutes=15)
REMINDER_GAP = timedelta(days=1)
RETRY_GAP = timedelta(minutes=5)
OUTDATED = timedelta(days=7)
LEASE = timedelta(minutes=10)
_LOOK_EVERY_S = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Mail:
    address: str
    subject: str
    text: str
    row_ids: Sequence[int] = ()
    is_reminder: bool = False
    is_test: bool = False


@contextmanager
def sending_mail(installation: Installation) -> Iterator[None]:
    if not installation.settings.smtp_url:
        yield
        return
    stopped = Event()

    def run() -> None:
        while not stopped.wait(_LOOK_EVERY_S):
            try:
                send_due(installation, stopped)
            except Exception:
                logger.exception("Mail will be tried again")

    thread = Thread(target=run, name="mail", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(_LOOK_EVERY_S)


def send_due(installation: Installation, stopped: Event | None = None) -> None:
    with installation.transaction(read_only=True) as db:
        testers = db.scalars(select(MailboxRow.user_id).where(MailboxRow.wants_test)).all()
        user_ids = [*testers, *db.scalars(_due_people(db.clock()))]
    for user_id in user_ids:
        if stopped and stopped.is_set():
            return
        with installation.transaction() as db:
            mail = _claim(db, db.get_one(UserRow, user_id))
        if mail:
            failure = _send(installation, mail)
            with installation.transaction() as db:
                _settle(db, db.get_one(UserRow, user_id), mail, failure)


def _pending(moment: datetime) -> Select[int]:
    may_remind = MailboxRow.reminded_at.is_(None) | (MailboxRow.reminded_at < moment - REMINDER_GAP)
    return (
        select(NoticeRow.id)
        .outerjoin(MailboxRow, MailboxRow.user_id == NoticeRow.user_id)
        .where(NoticeRow.awaits_mail, ~NoticeRow.is_recurring | may_remind)
    )


def _due_people(moment: datetime) -> Select[int]:
    is_quiet = func.max(NoticeRow.created_at) < moment - QUIET
    is_overdue = func.min(NoticeRow.created_at) < moment - LONGEST_WAIT
    return (
        _pending(moment)
        .with_only_columns(NoticeRow.user_id)
        .where(MailboxRow.failure.is_(None) | (MailboxRow.tried_at < moment - RETRY_GAP))
        .group_by(NoticeRow.user_id)
        .having(is_quiet | is_overdue)
    )


def _claim(db: Transaction, user: UserRow) -> _Mail | None:
    mailbox, moment = lock_mailbox(db, user), db.clock()
    if mailbox.held_until and mailbox.held_until > moment:
        return None
    address, site = address_of(user, mailbox), db.settings.public_url
    mail = None
    if mailbox.wants_test and address:
        mail = _Mail(address, "Endoloop: a test", f"Mail from {site} works.\n", is_test=True)
    elif db.scalar(_due_people(moment).where(NoticeRow.user_id == user.id)):
        own = _pending(moment).where(NoticeRow.user_id == user.id)
        rows = db.execute(own.add_columns(NoticeRow.is_recurring)).all()
        row_ids = [row_id for row_id, _ in rows]
        these = (NoticeRow.id.in_(row_ids), NoticeRow.created_at > moment - OUTDATED)
        is_wanted = mailbox.wants_mail and user.active and not user.lacks_group
        if address and is_wanted and (notices := list_notices(db, user, *these)):
            is_reminder = bool(list_notices(db, user, *these, NoticeRow.is_recurring.is_(True)))
            mail = _Mail(address, *_write(notices, site), row_ids, is_reminder)
        else:
            _strike_off(db, row_ids)
    mailbox.wants_test = bool(mail and mail.is_test)
    mailbox.held_until = moment + LEASE if mail else None
    return mail


def _write(notices: Sequence[Notice], site: str | None) -> tuple[str, str]:
    """Nothing that a person typed, not even a project's name, which could be a patient's."""
    more = f", and {len(notices) - 1} more" if len(notices) > 1 else ""
    parts = [f"{each.text}:\n{site}{each.path}" for each in notices]
    parts.append(f"To stop these mails:\n{site}/account\n")
    return f"Endoloop: {notices[0].text}{more}", "\n\n".join(parts)


def _send(installation: Installation, mail: _Mail) -> str | None:
    """Why it failed, if it did."""
    try:
        smtp.send(installation.settings, mail.address, mail.subject, mail.text)
    except smtp.MailError as error:
        logger.warning("A mail was not sent", extra={"cause": str(error)})
        return str(error)
    return None


def _settle(db: Transaction, user: UserRow, mail: _Mail, failure: str | None) -> None:
    mailbox = lock_mailbox(db, user)
    mailbox.held_until, mailbox.tried_at, mailbox.failure = None, db.clock(), failure
    if mail.is_test:
        mailbox.wants_test = False
    elif not failure:
        _strike_off(db, mail.row_ids)
        if mail.is_reminder:
            mailbox.reminded_at = mailbox.tried_at


def _strike_off(db: Transaction, row_ids: Sequence[int]) -> None:
    # A locked row is being read or deleted, and waiting for it could be a deadlock.
    free = select(NoticeRow.id).where(NoticeRow.id.in_(row_ids)).correlate(None)
    free = free.with_for_update(skip_locked=True)
    db.execute(update(NoticeRow).where(NoticeRow.id.in_(free)).values(awaits_mail=False))
