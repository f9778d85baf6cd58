from fastapi import APIRouter

from endoloop.core.accounts.access import IN_PERSON, Admin, SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.core.notices import inbox, mailboxes
from endoloop.core.notices.schemas import Mailbox, MailChoices, MailStatus, Notice, ReadNotices
from endoloop.kit.web import Db

router = APIRouter(tags=["notices"])


@router.get("/notices")
def list_notices(user: SignedIn, db: Db) -> list[Notice]:
    """The caller's latest, unread first. Those about work that no longer waits are left out."""
    return inbox.list_notices(db, user)


@router.put("/notices/read", status_code=204)
def mark_notices_read(read: ReadNotices, user: SignedIn, db: Db) -> None:
    inbox.mark_read(db, user, read.ids)


@router.get("/mailbox")
def get_mailbox(user: SignedIn, db: Db) -> Mailbox:
    return mailboxes.describe(db, user)


@router.put("/mailbox", dependencies=[IN_PERSON, recorded("change_mail")])
def change_mailbox(choices: MailChoices, user: SignedIn, db: Db) -> Mailbox:
    mailbox = mailboxes.lock_mailbox(db, user)
    mailbox.address, mailbox.wants_mail = choices.address, choices.wants_mail
    return mailboxes.describe(db, user)


@router.get("/mail")
def get_mail_status(admin: Admin, db: Db) -> MailStatus:
    return mailboxes.report(db, admin)


@router.post("/mail/tests", status_code=202)
def send_test_mail(admin: Admin, db: Db) -> MailStatus:
    """To the caller, within seconds and as notices go. `GET /mail` tells how it went."""
    mailboxes.order_test(db, admin)
    return mailboxes.report(db, admin)
