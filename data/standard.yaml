# The standard protocol: smilebench's own, for every comparison but the paper's table. See docs/configuration.md.

# The values of the keys that a config leaves at null.
settings:
  n_splits: 5
  train_fraction: 0.6
  cv_folds: 3
  stratify: true
  group_copies: true
  preprocessing: [standardize, unit_scale]
  metrics: [accuracy, balanced_accuracy, roc_auc]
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
# The spaces were set from validation scores alone, and are frozen: see docs/methods.md, which also says what has none.
methods:
  nca:
    first_candidates:
      - {init_scale: 1, max_iter: 100}
      - {init_scale: 10, max_iter: 1}  # a sharp start has next to no gradient
      - {init_scale: 1, max_iter: 2}
    # Stopping early is all that regularises it.
    grid: {init_scale: {log: [0.5, 5]}, init_shrinkage: {log: [0.02, 1]}, max_iter: [2, 6, 20]}
    wide_grid: {init_scale: {log: [1, 10]}, init_shrinkage: {uniform: [0.1, 1]}, max_iter: [3, 10]}
    wide_first_candidates:
      - {init_scale: 3, init_shrinkage: 0.5, max_iter: 3}
      - {init_scale: 3, init_shrinkage: 0.5, max_iter: 10}
      - {init_scale: 3, init_shrinkage: 0.9, max_iter: 3}
      - {init_scale: 10, init_shrinkage: 1, max_iter: 1}  # nearly the unlearned rows
    sample: 5000
    limits: &sampled_and_wide {rows: 200000, features: 1024}
    notes: ["The scale and the whitening of its start, which are tuned, are smilebench's extensions."]
  lmnn:
    first_candidates:
      - {n_neighbors: 3, regularization: 0.5}
      - {n_neighbors: 3, regularization: 0.5, tol: 1}  # one step
    # This tolerance validates as well as the default, in a quarter of the iterations.
    grid: {n_neighbors: [1, 4, 8, 20], regularization: {uniform: [0.1, 1]}, tol: [0.001]}
    wide_grid: {n_neighbors: {integers: [1, 20]}, max_iter: [3, 10, 30]}  # stopping early regularises
    wide_first_candidates:
      - {n_neighbors: 10, max_iter: 3}
      - {n_neighbors: 10, max_iter: 10}
      - {n_neighbors: 3, max_iter: 10}
      - {n_neighbors: 3, max_iter: 30}
    sample: 5000
    limits: *sampled_and_wide
  itml_fast: &itml
    params: {selection: random}  # the same optimum in a fraction of the sweeps
    first_candidates: &itml_first [{gamma: 1}, {gamma: 0.00001}]
    grid: {gamma: {log: [0.001, 20]}, n_constraints: [1000]}  # its default draws only 80 pairs for two classes
    sample: 5000
  itml:
    <<: *itml
    estimator: smilebench.learners.ITML
    limits: {classes: 100}
    notes: []
  r2lml:
    first_candidates: [{regularization: 1, n_metrics: 5}]
    # A tenth of the paper's steps scores as well.
    grid: {regularization: {log: [0.5, 1000]}, n_metrics: [2, 3], n_rounds: [2], n_steps: [200]}
    # On wide data the paper's setting would take five times as long as these four together.
    wide_grid: {regularization: {log: [0.5, 1000]}, n_metrics: [2], n_rounds: [2], n_steps: [200]}
    limits: {features: 300}
  rvml:
    first_candidates: [{regularization: 0.001, targets: transport}]
    grid: {regularization: {log: [1.0e-5, 1]}, targets: [class]}
    sample: 5000
    limits: &sampled {rows: 200000}
  gmml:
    first_candidates: [{t: 0.5}, {t: 0.5, shrinkage: 1}]
    grid: {t: {uniform: [0, 0.8]}, n_pairs: [60000]}  # its default draws only 80 pairs for two classes
    wide_grid: {shrinkage: {uniform: [0, 1]}, t: {uniform: [0, 0.5]}}
    wide_first_candidates:
      - {shrinkage: 0, t: 0.5}
      - {shrinkage: 0.1, t: 0.1}
      - {shrinkage: 0.1, t: 0.3}
      - {shrinkage: 0.5, t: 0.1}
  dmlmj:
    first_candidates: [{n_same: 5, n_other: 5}]
    grid: {n_same: [2, 5, 15, 40], n_other: {integers: [5, 40]}}
    sample: 5000
    limits: *sampled
  dmpl:
    first_candidates:
      - {mu: 0.5, n_prototypes: 2}
      - {mu: 0.5, n_prototypes: 10, max_iter: 1}
    grid: {mu: {uniform: [0.3, 1]}, n_prototypes: [1, 2, 4, 10]}
  snc:
    first_candidates:
      - {ratio: 0.04}
      - {ratio: 1, max_iter: 1}  # nearly 1-NN
      - {ratio: 0.0001}  # one prototype to a class
    grid: {ratio: {log: [0.005, 0.6]}}
    sample: 5000
    limits: *sampled
  smile:
    first_candidates:
      - {regularization: 1, learning_rate: 0.001}
      - {regularization: 0, learning_rate: 0.3, max_iter: 100, n_prototypes: 16, init_scale: 8}  # nearly k-means
      - {regularization: 0, learning_rate: 2, max_iter: 1000}
    # Many classes need little decay, long steps, more prototypes and a sharper start. Long steps need not be many.
    grid:
      - {regularization: {log: [0.001, 0.1]}, learning_rate: {log: [0.1, 3]}, max_iter: [500]}
      - regularization: {log: [1.0e-6, 0.001]}
        learning_rate: {log: [1, 6]}
        max_iter: [500]
        n_prototypes: [4, 8, 16]
        init_scale: {log: [1.2, 4]}
    sample: 5000  # its time is linear in the rows, but a fit takes hundreds of passes
    notes: ["The scale of its start, which is tuned, is smilebench's extension."]

  rfm:
    first_candidates:
      - {regularization: 0.01, n_updates: 2}
      - {regularization: 0.01, n_updates: 0}
      - {regularization: 0.01, n_updates: 1}
    grid: {regularization: {log: [0.0001, 0.5]}, n_updates: {integers: [0, 3]}}
  smile_multiclass:  # the paper's model and start: only the step and the decay are tuned
    first_candidates: [{regularization: 0.01, learning_rate: 0.05, max_iter: 5000}]
    grid: {regularization: {log: [1.0e-5, 0.05]}, learning_rate: {log: [0.1, 6]}, max_iter: [1000]}
    sample: 5000
  smile_softmax:
    first_candidates: [{n_prototypes: 8, regularization: 0.0001}, {n_prototypes: 16, regularization: 0.0001}]
    grid: {n_prototypes: [1, 2, 4, 8], regularization: {log: [0.0001, 0.02]}}
    wide_grid: {init_shrinkage: {uniform: [0.1, 1]}, max_iter: [1, 30], n_prototypes: [1, 2]}
    wide_first_candidates:
      - {init_shrinkage: 0.1, max_iter: 1, n_prototypes: 1}
      - {init_shrinkage: 0.5, max_iter: 1, n_prototypes: 1}
      - {init_shrinkage: 0.9, max_iter: 1, n_prototypes: 1}
      - {init_shrinkage: 0.5, max_iter: 30, n_prototypes: 1}
    limits: {features: 1024}
  protonn:
    first_candidates: [{n_prototypes: 10}]
    grid: {n_prototypes: {integers: [1, 10]}}
    sample: 3000  # as for SMILE
  rvml_linear:
    first_candidates: [{regularization: 0.001}]
    grid: {regularization: {log: [1.0e-5, 1]}}
  lfda:
    first_candidates: [{k: 7, embedding_type: weighted}, {k: 7, embedding_type: orthonormalized}]
    grid: {k: {integers: [2, 40]}, embedding_type: [plain, weighted]}
    sample: 5000
    limits: *sampled
  kissme:
    first_candidates: [{shrinkage: 0.5}]
    grid: {shrinkage: {log: [0.005, 1]}}
    wide_grid: &shrunk {shrinkage: {uniform: [0, 1]}}
  lda:
    first_candidates: [{shrinkage: 0.5}]
    grid: {shrinkage: {log: [0.001, 1]}}
    wide_grid: *shrunk
  adapter:
    params: {batch_size: 256}  # validates as 512 does, in half the time or less
    first_candidates: [{regularization: 0.03}, {regularization: 5}]
    grid: {regularization: {log: [0.001, 2]}}
    wide_grid: {regularization: {log: [0.001, 1]}}

  # metric-learn's own engines, and the variant of ITML that studies one. Their first candidates are its defaults.
  nca_stock:
    first_candidates: [{max_iter: 100}, {max_iter: 1}, {max_iter: 2}]
    grid: {max_iter: {integers: [3, 23]}}
  lmnn_stock:
    first_candidates:
      - {n_neighbors: 3, regularization: 0.5}
      - {n_neighbors: 3, regularization: 0.5, max_iter: 3}
    grid: {n_neighbors: [1, 4, 8, 20], regularization: {uniform: [0.1, 1]}}
  itml_stock:  # too slow for more pairs
    first_candidates: *itml_first
    grid: {gamma: {log: [0.001, 20]}}
    sample: 5000
  itml_legacy: *itml
  lfda_stock:
    first_candidates: [{embedding_type: weighted}]
    grid: {k: {integers: [1, 3]}, embedding_type: [orthonormalized, plain, weighted]}
  mlkr:
    first_candidates: [{max_iter: 1000}, {max_iter: 1}, {max_iter: 2}]
    grid: {max_iter: {integers: [3, 30]}}
  mmc:
    first_candidates: [{diagonal: false}, {diagonal: false, n_constraints: 500}]
    grid: {diagonal: [true], diagonal_c: {log: [0.1, 10]}, n_constraints: [100, 500]}
  lsml:
    first_candidates: [{prior: identity}, {prior: identity, max_iter: 1}]
    grid: {n_constraints: {integers: [50, 1000]}}
  rca:
    first_candidates: [{n_chunks: 30, chunk_size: 2}]
    grid: {n_chunks: {integers: [50, 1000]}, chunk_size: [2, 3, 4]}
  scml:
    first_candidates: [{beta: 1.0e-5}]
    grid: {beta: {log: [1.0e-6, 0.003]}, max_iter: [2000]}

  # Controls. Their first candidates are scikit-learn's defaults.
  knn1: {neighbors: 1}
  knn5: {neighbors: 5}
  nearest_centroid:
    first_candidates: [{shrink_threshold: null}]
    grid: {shrink_threshold: {log: [0.05, 2]}}
  logistic:
    first_candidates: [{C: 1}]
    grid: {C: {log: [0.01, 5000]}}
  svm:
    # `scale` suits any preprocessing. After unit_scale it is 1.
    first_candidates: [{C: 1, gamma: scale}, {C: 10, gamma: scale}, {C: 100, gamma: scale}]
    grid: {C: {log: [0.5, 300]}, gamma: {log: [0.02, 4]}}
    sample: 10000
    limits: *sampled
  kernel_ridge:
    first_candidates: [{regularization: 0.01}]
    grid: {regularization: {log: [0.0001, 3]}}
  forest:
    first_candidates: &forest_first [{max_features: sqrt, min_samples_leaf: 1}]
    grid:
      - {max_features: {log: [0.05, 0.7]}, min_samples_leaf: [1]}
      - {max_features: {log: [0.1, 0.7]}, min_samples_leaf: [2, 3, 5, 10]}
    # A share of so many columns would be slow.
    wide_first_candidates: *forest_first
    wide_grid: {max_features: [log2, sqrt], min_samples_leaf: {integers: [1, 4]}}
    sample: 10000  # so that the trees' time and memory are bounded
  boosting:
    first_candidates: [{learning_rate: 0.1, max_leaf_nodes: 31, min_samples_leaf: 20, max_features: 1.0}]
    grid:
      learning_rate: {log: [0.03, 0.3]}
      max_leaf_nodes: [3, 6, 12, 31]
      min_samples_leaf: {integers: [2, 12]}
      max_features: {uniform: [0.15, 0.7]}
    sample: 10000
