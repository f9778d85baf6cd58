"""The one value of a whole-video track."""

from endoloop.core.accounts.tables import UserRow
from endoloop.kit.db import Transaction
from endoloop.kit.revisions import Seen
from endoloop.surgical.editor import batches
from endoloop.surgical.editor.schemas import NewVideoValue, VideoValue
from endoloop.surgical.labels.tables import ValueRow
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.labels.values import standing_value
from endoloop.surgical.phases.service import get_phase


def value_of(db: Transaction, tier: Tier) -> VideoValue:
    state, row = batches.state_of(db, tier), standing_value(db, tier)
    return VideoValue(**state.model_dump(), phase_id=_today(tier, row.phase_id if row else None))


def set_value(db: Transaction, tier: Tier, new: NewVideoValue, seen: Seen, by: UserRow) -> bool:
    """False if it was stored already."""
    if not batches.admit(db, tier.require_kind("whole_video"), new.key, seen, by):
        return False
    phase_id = _today(tier, new.phase_id)
    row = ValueRow(
        **tier.columns, phase_id=phase_id, source="edited", author_id=by.id, batch=new.key
    )
    batches.add(db, [row], new.seconds)
    return True


def _today(tier: Tier, phase_id: int | None) -> int | None:
    return None if phase_id is None else get_phase(tier.track, phase_id).id
