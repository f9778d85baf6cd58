"""Keep one answer to a clip from each surgeon, and ask for one second opinion"""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute("""
        UPDATE labels SET retracted_at = created_at
        WHERE retracted_at IS NULL AND source IN ('answered', 'second_opinion') AND EXISTS (
            SELECT 1 FROM labels AS later
            JOIN clips AS its_clip ON its_clip.id = later.clip_id
            JOIN clips AS own_clip ON own_clip.id = labels.clip_id
            WHERE later.video_id = labels.video_id AND later.author_id = labels.author_id
            AND later.source = labels.source AND later.retracted_at IS NULL
            AND later.id > labels.id AND later.batch <> labels.batch
            AND (
                its_clip.id = own_clip.id
                OR (later.source = 'second_opinion' AND its_clip.parent_id = own_clip.parent_id)
            )
        )
    """)
    op.execute("""
        UPDATE clips SET state = 'withdrawn'
        WHERE reason = 'second_opinion' AND state = 'queued' AND EXISTS (
            SELECT 1 FROM clips AS other
            WHERE other.parent_id = clips.parent_id AND other.reason = 'second_opinion'
            AND (other.state = 'answered' OR (other.state = 'queued' AND other.id < clips.id))
        )
    """)
