from datetime import datetime

from pydantic import Field

from endoloop.kit.web import Id, MailAddress, Schema


class Notice(Schema):
    id: int
    topic: str
    text: str
    path: str = Field(description="Of the page that it is about.")
    project_name: str
    created_at: datetime
    is_read: bool


class ReadNotices(Schema):
    ids: list[Id] = Field(max_length=100)


class MailChoices(Schema):
    address: MailAddress | None = Field(description="Null for the provider's, if there is one.")
    wants_mail: bool


class Mailbox(MailChoices):
    provider_address: str | None
    is_set_up: bool = Field(description="Whether this installation sends mail.")


class MailAttempt(Schema):
    name: str = Field(description="Of the person whom it was for.")
    tried_at: datetime
    failure: str | None


class MailStatus(Schema):
    is_set_up: bool
    is_testing: bool = Field(description="The caller's test mail is still to be sent.")
    last_own: MailAttempt | None = Field(description="The last mail to the caller.")
    failures: list[MailAttempt] = Field(description="Of mails that will be tried again.")
