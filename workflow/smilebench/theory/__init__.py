"""The generalisation bound of Dong et al. (NeurIPS 2020). The experiments behind `snakemake theory` are private."""

from smilebench.theory._bound import lemma1_log_radius, lemma1_probability, log_c2, theorem3_log_bound

__all__ = ["lemma1_log_radius", "lemma1_probability", "log_c2", "theorem3_log_bound"]
