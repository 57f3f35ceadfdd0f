"""Metric learners as scikit-learn estimators. Nothing here depends on the rest of the package."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smilebench.learners._dmlmj import DMLMJ
    from smilebench.learners._dmpl import DMPL
    from smilebench.learners._gmml import GMML
    from smilebench.learners._itml import ITML
    from smilebench.learners._kissme import KISSME
    from smilebench.learners._lda import LDA
    from smilebench.learners._linearadapter import LinearAdapter
    from smilebench.learners._lmnn import LMNN
    from smilebench.learners._nca import NCA
    from smilebench.learners._protonn import ProtoNN
    from smilebench.learners._r2lml import R2LML
    from smilebench.learners._rfm import RFM
    from smilebench.learners._rvml import RVML
    from smilebench.learners._smile import SMILE
    from smilebench.learners._snc import SNC
    from smilebench.learners._softmaxsmile import SoftmaxSMILE

__all__ = ["DMLMJ", "DMPL", "GMML", "ITML", "LMNN", "NCA", "R2LML", "RVML", "SMILE", "SNC"]  # the paper's
__all__ += ["RFM", "ProtoNN", "SoftmaxSMILE"]
__all__ += ["KISSME", "LDA", "LinearAdapter"]  # for embeddings


def __getattr__(name: str) -> Any:
    # Lazy, so that a job loads and compiles the kernels of its own method only.
    if name in __all__:
        return getattr(import_module(f"{__name__}._{name.lower()}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
