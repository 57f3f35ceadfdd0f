"""metric-learn's SCML, with a message for the data on which it cannot build its bases."""

import numpy as np

from smilebench.learners import _metric_learn


class SCML(_metric_learn.SCML):
    """It presumes that every local LDA has full rank, and otherwise fails on an array's shape."""

    def _generate_bases_LDA(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, int]:
        try:
            return super()._generate_bases_LDA(X, y)
        except ValueError as error:
            if "could not broadcast" not in str(error):
                raise
            raise ValueError(
                "SCML cannot build its bases, because some columns are constant or dependent among near rows, "
                "as one-hot columns can be. Its parameter basis='triplet_diffs' does without that."
            ) from error
