import numpy as np
import pytest

from numerics import blobs
from smilebench.learners._scml import SCML


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_degenerate_local_lda_is_named_and_the_advice_works():
    X, y = blobs(80, 2, classes=4)
    X = np.column_stack([X, np.zeros(len(X))])
    model = SCML(n_basis=20, max_iter=50, output_iter=50, random_state=0)
    with pytest.raises(ValueError, match=r"constant or dependent.*basis='triplet_diffs'"):
        model.fit(X, y)
    assert np.isfinite(model.set_params(basis="triplet_diffs").fit(X, y).components_).all()
