from sqlalchemy import select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.notices.schemas import MailAttempt, Mailbox, MailStatus
from endoloop.core.notices.tables import MailboxRow, NoticeRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError


def lock_mailbox(db: Transaction, user: UserRow) -> MailboxRow:
    """By its owner's row, since it may not exist yet."""
    db.lock(user)
    found = db.get(MailboxRow, user.id, populate_existing=True)
    return found or db.insert(MailboxRow(user_id=user.id))


def address_of(user: UserRow, mailbox: MailboxRow) -> str | None:
    return mailbox.address or user.provider_email


def describe(db: Transaction, user: UserRow) -> Mailbox:
    mailbox = db.get(MailboxRow, user.id) or MailboxRow(wants_mail=True)
    is_set_up = bool(db.settings.smtp_url)
    return Mailbox.of(mailbox, provider_address=user.provider_email, is_set_up=is_set_up)


def order_test(db: Transaction, user: UserRow) -> None:
    if not db.settings.smtp_url:
        raise ConflictError("Mail is not set up.")
    mailbox = lock_mailbox(db, user)
    if not address_of(user, mailbox):
        raise ConflictError("You have no mail address yet. Enter one under Account.")
    mailbox.wants_test = True


def report(db: Transaction, user: UserRow) -> MailStatus:
    own = db.get(MailboxRow, user.id)
    failed = (
        select(MailboxRow, UserRow.name)
        .join(UserRow)
        .where(MailboxRow.failure.is_not(None))
        .where(UserRow.id.in_(select(NoticeRow.user_id).where(NoticeRow.awaits_mail)))
        .order_by(MailboxRow.tried_at.desc())
    )
    return MailStatus(
        is_set_up=bool(db.settings.smtp_url),
        is_testing=bool(own and own.wants_test),
        last_own=MailAttempt.of(own, name=user.name) if own and own.tried_at else None,
        failures=[MailAttempt.of(mailbox, name=name) for mailbox, name in db.execute(failed)],
    )
