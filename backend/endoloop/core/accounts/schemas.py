from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from endoloop.core.accounts.tables import Role
from endoloop.kit.web import Name, Schema

Username = Annotated[Name, AfterValidator(str.casefold)]
Password = Annotated[str, StringConstraints(max_length=1000)]
NewPassword = Annotated[str, StringConstraints(min_length=10, max_length=1000)]


class Person(Schema):
    id: int
    name: str


class User(Person):
    username: str
    role: Role
    has_password: bool
    has_sign_on: bool = Field(description="It is linked to single sign-on, which sets its role.")
    lacks_group: bool = Field(description="Its last sign-on was refused, for want of a group.")
    active: bool
    revision: int


class NewUser(Schema):
    username: Username
    name: Name
    role: Role


class UserChanges(Schema):
    name: Name | None = None
    role: Role | None = None
    active: bool | None = Field(None, description="False ends all sessions, links and API tokens.")


class Credentials(Schema):
    username: Username
    password: Password


class PasswordChange(Schema):
    current_password: Password
    password: NewPassword


class InvitationLink(Schema):
    user: User
    path: str


class Invitation(Schema):
    user: User | None
    """None for the link that creates the first admin."""
    takes_password: bool
    takes_sign_on: bool


class Acceptance(Schema):
    """`username` and `name` are needed only to create the first admin."""

    password: NewPassword
    username: Username | None = None
    name: Name | None = None


class NewToken(Schema):
    name: Name
    days: int | None = Field(None, ge=1, le=3650, description="Until it expires; null for never.")


class Token(Schema):
    id: int
    name: str
    created_at: datetime
    expires_at: datetime | None
    is_expired: bool
    last_used_at: datetime | None = Field(description="In a request that succeeded; to the minute.")


class IssuedToken(Token):
    secret: str = Field(description="For `Authorization: Bearer`. It is shown only this once.")
