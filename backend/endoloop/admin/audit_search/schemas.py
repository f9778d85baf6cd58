from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field

from endoloop.core.audit.actions import Kind
from endoloop.kit.web import Id, Name, Schema


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError as error:
        raise ValueError("is out of range") from error


Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


class AuditSearch(Schema):
    """An entry has to meet all that is given."""

    user_id: Id | None = Field(None, description="Who acted, or whose account was acted on.")
    kind: Kind | None = None
    action: Name | None = None
    project_id: Id | None = None
    video_id: Id | None = None
    since: Moment | None = None
    until: Moment | None = Field(None, description="Not included.")
    text: Name | None = Field(None, description="Words, each somewhere in the entry.")


class PagedAuditSearch(AuditSearch):
    before: Id | None = Field(None, description="The previous page's `next`.")
    limit: int = Field(50, ge=1, le=1000)


class AuditEntry(Schema):
    id: int
    created_at: datetime
    action: str
    kind: Kind
    sentence: str
    actor_id: int | None = Field(description="Null for the command line and failed sign-ins.")
    actor_name: str
    address: str | None
    project_id: int | None
    project_name: str | None
    video_id: int | None
    video_name: str | None = Field(description="Null once it has been erased.")
    patient_code: str | None


class AuditPage(Schema):
    entries: list[AuditEntry] = Field(description="The newest first.")
    next: int | None = Field(description="Null on the last page.")


class AuditAction(Schema):
    name: str
    kind: Kind
    title: str
