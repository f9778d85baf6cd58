"""`endoloop invite`"""

from endoloop.cli.options import DataDir, load_settings


def invite(username: str, data_dir: DataDir = None) -> None:
    """Print a one-time link that sets how an account signs in, for an admin who is locked out."""
    from sqlalchemy import select

    from endoloop.core.accounts import service
    from endoloop.core.accounts.tables import UserRow
    from endoloop.core.audit import service as audit
    from endoloop.kit.errors import NotFoundError
    from endoloop.kit.migrate import open_current

    with open_current(load_settings(data_dir=data_dir)).transaction() as db:
        user = service.find_user(db, username)
        if user is None:
            admins = select(UserRow.username).filter_by(role="admin", active=True).order_by("id")
            names = ", ".join(f"“{each}”" for each in db.scalars(admins)) or "none yet"
            raise NotFoundError(f"There is no account called “{username}”. Admins: {names}.")
        path = service.invite(db, user)
        audit.note(db, account=user)
        audit.record(db, "invite", audit.command_line())
    print(f"In a browser, add this to Endoloop's address: {path}")
