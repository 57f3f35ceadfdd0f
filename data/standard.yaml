# The standard protocol: smilebench's own, for every comparison but the paper's table. See docs/configuration.md.

# The values of the keys that a config leaves at null.
settings:
  n_splits: 5
  train_fraction: 0.6
  cv_folds: 3
  stratify: true
  group_copies: true
  preprocessing: [standardize, unit_scale]
  metrics: [accuracy, balanced_accuracy]
  controls: [majority, knn, logistic, svm, forest]
under_cosine:
  preprocessing: [center, unit_scale]

# What `neighbors: tuned` tries. A k above a fold's rows is left out.
neighbors: [1, 3, 5, 7, 11, 15, 21, 31, 45, 63, 91, 127]

# Candidates for a grid with a range in it.
budget: 10

# A dataset is wide if it has more columns, after one-hot coding, or more classes than this.
wide:
  columns: 200
  classes: 40
  budget: 4
  # What `smilebench compare` runs on it.
  methods: [adapter, kissme, lda, gmml]
  controls: [raw, unlearned]

# Each entry is laid over that of data/methods.yaml: `params` and `limits` are merged, and other keys replace.
# Every k-NN method has `neighbors: tuned`, unless its entry here sets a k. An entry may also have:
#   first_candidates  tried before the grid's, within the budget: the paper's setting, and one that learns almost nothing
#   wide_grid, wide_first_candidates  in place of `grid` and `first_candidates` on wide data
# The wide spaces were set by validation MAP@R on ORL, Isolet, COIL-20 and Banking77's test file, for seen and unseen
# classes. Four candidates leave no room for the paper's NCA and LMNN, which are slow there and overfit or learn nothing.
# A method whose time grows as the square of the rows, or faster, learns from a sample.
methods:
  nca:
    grid: {max_iter: [1, 2, 4, 8, 20, 100]}
    wide_grid: {init_scale: {log: [1, 10]}, init_shrinkage: {uniform: [0.1, 1]}, max_iter: [3, 10]}
    wide_first_candidates:
      - {init_scale: 3, init_shrinkage: 0.5, max_iter: 3}
      - {init_scale: 3, init_shrinkage: 0.5, max_iter: 10}
      - {init_scale: 3, init_shrinkage: 0.9, max_iter: 3}
      - {init_scale: 10, init_shrinkage: 1, max_iter: 1}  # nearly the unlearned rows
    sample: 5000
    limits: &sampled_and_wide {rows: 200000, features: 1024}
  lmnn:
    grid: {regularization: {uniform: [0, 1]}}
    first_candidates: [{regularization: 0.5}]
    wide_grid: {n_neighbors: {integers: [1, 20]}, max_iter: [3, 10, 30]}  # stopping early regularises
    wide_first_candidates:
      - {n_neighbors: 10, max_iter: 3}
      - {n_neighbors: 10, max_iter: 10}
      - {n_neighbors: 3, max_iter: 10}
      - {n_neighbors: 3, max_iter: 30}
    sample: 5000
    limits: *sampled_and_wide
  itml_fast: &itml
    grid: {gamma: {log: [0.0001, 1000]}}
    first_candidates: [{gamma: 1}, {gamma: 0.0001}]
    sample: 5000
  itml:
    <<: *itml
    estimator: smilebench.learners.ITML
    limits: {classes: 40}
    notes: []
  itml_stock: *itml
  itml_legacy: *itml
  rvml:
    grid: {regularization: {log: [1.0e-5, 10]}}
    sample: 5000
    limits: &sampled {rows: 200000}
  gmml:
    grid: {t: {uniform: [0, 1]}}
    first_candidates: [{t: 0.5}]
    wide_grid: {shrinkage: {uniform: [0, 1]}, t: {uniform: [0, 0.5]}}
    wide_first_candidates:
      - {shrinkage: 0, t: 0.5}
      - {shrinkage: 0.1, t: 0.1}
      - {shrinkage: 0.1, t: 0.3}
      - {shrinkage: 0.5, t: 0.1}
  dmlmj:
    sample: 5000
    limits: *sampled
  dmpl:
    grid: {mu: {uniform: [0.01, 0.99]}}
  snc:
    grid: {ratio: {log: [0.001, 0.16]}}
    first_candidates: [{ratio: 0.0001}]  # one prototype to a class
    sample: 5000
    limits: *sampled
  smile:
    grid: {regularization: {log: [0.01, 3]}}
    first_candidates: [{regularization: 1}, {regularization: 0}]
  smile_softmax:
    wide_grid: {init_shrinkage: {uniform: [0.1, 1]}, max_iter: [1, 30], n_prototypes: [1, 2]}
    wide_first_candidates:
      - {init_shrinkage: 0.1, max_iter: 1, n_prototypes: 1}
      - {init_shrinkage: 0.5, max_iter: 1, n_prototypes: 1}
      - {init_shrinkage: 0.9, max_iter: 1, n_prototypes: 1}
      - {init_shrinkage: 0.5, max_iter: 30, n_prototypes: 1}
    limits: {features: 1024}
  kissme: &shrunk
    grid: {shrinkage: {uniform: [0, 1]}}
  lda: *shrunk
  adapter:
    params: {batch_size: 256}  # validates as 512 does, in half the time or less
    grid: {regularization: {log: [0.001, 1]}}

  knn1: {neighbors: 1}
  knn5: {neighbors: 5}
  logistic:
    grid: {C: {log: [0.001, 1000]}}
    first_candidates: [{C: 1}]
  svm:
    grid: {C: {log: [0.01, 100]}}
    first_candidates: [{C: 1}]
    sample: 10000
    limits: *sampled
  forest:
    grid: {max_features: {uniform: [0.1, 1]}, min_samples_leaf: [1, 2, 4, 8]}
    first_candidates: [{max_features: sqrt, min_samples_leaf: 1}]
