"""Run by `endoloop.migrate`, which brings the connection and commits."""

from alembic import context

from endoloop.kit.db import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
    render_item=lambda kind, item, _context: (
        kind == "type" and hasattr(item, "impl") and "sa.DateTime()"
    ),
)
context.run_migrations()
