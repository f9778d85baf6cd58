from typing import Annotated

from pydantic import Field, StringConstraints

from endoloop.core.accounts.schemas import Password
from endoloop.kit.bodies import PRINTABLE_ASCII
from endoloop.kit.web import Schema

Opaque = Annotated[str, StringConstraints(max_length=100, pattern=PRINTABLE_ASCII)]


class SignInMethods(Schema):
    provider: str | None = Field(description="What people call it. Null without single sign-on.")
    has_passwords: bool = Field(description="False if only one admin may use a password.")


class SignOnRequest(Schema):
    ask_again: bool = Field(False, description="Even if the provider knows who is at this browser.")


class SignOnAttempt(Schema):
    url: str
    secret: str = Field(description="The tab keeps it until the provider sends the browser back.")


class SignOnReturn(Schema):
    secret: Opaque
    state: Opaque
    code: Annotated[str, StringConstraints(max_length=8000, pattern=PRINTABLE_ASCII)]
    invitation: Opaque | None = Field(None, description="Links the account that it is for.")


class LinkRequest(Schema):
    password: Password


class LinkPermit(Schema):
    invitation: str
