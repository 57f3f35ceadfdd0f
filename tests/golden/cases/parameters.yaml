# The learners' parameters that take another way through their code.
data: {sizes: [45, 35, 30], columns: 4}
methods:
  - r2lml_alone
  - softmax_whitened
  - unlearned_reduced
  - nca_whitened
  - nca_lda_start
  - nca_pca_start
  - gmml_reduced
  - itml_covariance
  - itml_given_prior
  - itml_random_prior
  - smile_given_start
  - smile_simultaneous
  - rca_more_chunks
metrics: [accuracy, map_at_r]
method_definitions:
  r2lml_alone: {estimator: smilebench.learners.R2LML, params: {n_steps: 50}}
  softmax_whitened: {extends: smile_softmax, params: {init_shrinkage: 0.3, n_prototypes: 2, max_iter: 10}}
  unlearned_reduced: {extends: unlearned, params: {n_components: 2}}
  nca_whitened: {extends: nca, params: {init_shrinkage: 0.3, max_iter: 5}}
  nca_lda_start: {extends: nca, params: {n_components: 2, max_iter: 5}}
  nca_pca_start: {extends: nca, params: {n_components: 3, max_iter: 5}}
  gmml_reduced: {extends: gmml, params: {n_components: 3, n_pairs: 500}}
  itml_covariance: {extends: itml_fast, params: {prior: covariance}}
  itml_given_prior:
    extends: itml_fast
    params: {prior: [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 3, 0], [0, 0, 0, 1]]}
  itml_random_prior: {extends: itml, params: {prior: random, n_constraints: 20, max_iter: 5}, grid: {gamma: [0.1, 1]}}
  smile_given_start:
    extends: smile
    params: {n_prototypes: 1, n_components: 2, prototypes_init: [[[1, 0]], [[0, 1]], [[-1, 0]]], max_iter: 200}
  smile_simultaneous: {extends: smile, params: {update: simultaneous, early_stopping: false}, grid: {max_iter: [20, 200]}}
  rca_more_chunks: {extends: rca, params: {n_chunks: 2}}
