import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from endoloop.methods.metrics.kappa import cohens_kappa


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3))))
def test_kappa_is_scikit_learns_where_it_is_defined(pairs):
    if len({phase for pair in pairs for phase in pair}) < 2:
        assert cohens_kappa(pairs) is None
    else:
        assert cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
