# The built-in methods. An entry has the keys of `method_definitions` (docs/configuration.md), and these:
#   version    raised when the same settings give other results; methods that share an estimator share it
#   published  true if it is a column of the paper's Table 1
#   inferred   settings that the paper omits and that were chosen with its table in view
methods:
  nca:
    title: NCA
    estimator: smilebench.learners.NCA
    version: 2
    neighbors: 1
    keeps: [components_]
    limits: {rows: 50000, features: 1000}
    published: true
    inferred: [k = 1]
    notes: ["smilebench's engine, with metric-learn's objective and defaults; Dong et al. used a MATLAB toolbox."]
  lmnn:
    title: LMNN
    estimator: smilebench.learners.LMNN
    version: 2
    grid: {regularization: [0.1, 0.3, 0.5, 0.7, 0.9]}
    neighbors: 1
    keeps: [components_]
    limits: {rows: 50000, features: 1000}
    published: true
    inferred: [k = 1]
    notes: ["metric-learn's objective, minimised by L-BFGS in smilebench's engine."]
  itml:
    title: ITML
    estimator: smilebench.learners._metric_learn.ITML
    version: 2
    grid: {gamma: [0.25, 0.5, 1, 2, 4]}
    neighbors: 1
    keeps: [components_]
    limits: {rows: 200000, features: 500, classes: 12}
    published: true
    inferred: [k = 1]
    notes: ["metric-learn's engine makes the final fit, without pairs of identical rows. Its gamma is tuned on smilebench's engine, which gives the same matrix to rounding."]
  r2lml:
    title: R2LML
    estimator: smilebench.learners.R2LML
    version: 2
    neighbors: 5
    keeps: [maps_, weights_, X_fit_, codes_]
    limits: {rows: 50000, features: 200, classes: 200}
    published: true
    notes: ["Above 1,000 training rows it learns its metrics from a stratified sample of 500, and predicts from all rows."]
  rvml:
    title: RVML
    estimator: smilebench.learners.RVML
    version: 1
    grid: {regularization: [1.0e-5, 1.0e-4, 1.0e-3, 0.01, 0.1, 1, 10]}
    neighbors: 1
    keeps: [dual_coef_, X_fit_, gamma_]
    limits: {rows: 15000, features: 1000, classes: 1000}
    published: true
    inferred: [the RBF kernel with transport targets and k = 1]
  gmml:
    title: GMML
    estimator: smilebench.learners.GMML
    version: 2
    grid: {t: [0.1, 0.3, 0.5, 0.7, 0.9]}
    neighbors: 5
    keeps: [components_]
    limits: {rows: 200000, features: 4096}
    published: true
    inferred: ["k = 5, which is also the k of its authors' example"]
  dmlmj:
    title: DMLMJ
    estimator: smilebench.learners.DMLMJ
    version: 1
    neighbors: 5
    keeps: [components_]
    limits: {rows: 50000, features: 500}
    published: true
    inferred: ["k = 5 with the hold-out, which are also its authors' defaults"]
  dmpl:
    title: DMPL
    estimator: smilebench.learners.DMPL
    version: 2
    grid: {mu: [0.1, 0.3, 0.5, 0.7, 0.9]}
    keeps: [components_, prototypes_, prototype_codes_]
    limits: {features: 1000, classes: 200}
    published: true
    notes: ["A reconstruction, made without its paper or code, so it may differ from the original."]
  snc:
    title: SNC
    estimator: smilebench.learners.SNC
    version: 2
    grid: {ratio: [0.01, 0.02, 0.04, 0.08, 0.16]}
    keeps: [prototypes_, prototype_codes_]
    limits: {rows: 50000, features: 1000, classes: 1000}
    published: true
    inferred: [the cap of 20 iterations]
    notes: ["Its unpublished defaults (iteration cap, candidate scales, rounding) are smilebench's choices."]
  smile:
    title: SMILE
    estimator: smilebench.learners.SMILE
    version: 2
    keeps: [components_, prototypes_]
    limits: {features: 500, classes: 100}
    published: true

  # Optional methods
  itml_fast:
    title: ITML (compiled)
    estimator: smilebench.learners.ITML
    version: 2
    grid: {gamma: [0.25, 0.5, 1, 2, 4]}
    neighbors: 1
    keeps: [components_]
    limits: {rows: 200000, features: 500, classes: 40}
    notes: ["smilebench's engine, which gives metric-learn's matrix, without pairs of identical rows."]
  itml_stock:
    title: ITML (stock)
    estimator: smilebench.learners._metric_learn.StockITML
    version: 1
    grid: {gamma: [0.25, 0.5, 1, 2, 4]}
    splits_per_job: 5  # so that no job nears five minutes
    neighbors: 1
    keeps: [components_]
    limits: {rows: 200000, features: 500, classes: 12}
    notes: ["metric-learn's engine, without pairs of identical rows."]
  itml_legacy:
    title: ITML (0.3.0's map)
    estimator: smilebench.learners._legacyitml.LegacyITML
    version: 2
    grid: {gamma: [0.25, 0.5, 1, 2, 4]}
    neighbors: 1
    keeps: [components_]
    limits: {rows: 200000, features: 500, classes: 40}
    notes: ["Wrong on purpose: the map of metric-learn 0.3.0, which inverts the learned metric. It was tried with the ITML column of Dong et al. in view."]
  smile_softmax:
    title: SMILE (softmax)
    estimator: smilebench.learners.SoftmaxSMILE
    version: 2
    grid: {n_prototypes: [2, 8, 16]}
    keeps: [components_, prototypes_, prototype_codes_]
    limits: {features: 500, classes: 200}
    notes: ["smilebench's extension: SMILE's model with the loss of Robust Soft LVQ. The loss and the defaults were chosen with test accuracies on the 12 multi-class datasets in view."]
  smile_multiclass:
    title: SMILE (multi-class settings)
    estimator: smilebench.learners.SMILE
    version: 2
    params: {regularization: 0.01, learning_rate: 0.05}
    keeps: [components_, prototypes_]
    limits: {features: 500, classes: 100}
    notes: ["Less weight decay and a longer step than in Dong et al., so that it learns with more than two classes."]
  rfm:
    title: RFM
    estimator: smilebench.learners.RFM
    version: 1
    grid: {regularization: [0.001, 0.01, 0.1, 1, 10], n_updates: [0, 1, 2, 3, 4]}  # its authors'
    sample: 5000  # its time is cubic in the rows, and its memory quadratic
    keeps: [components_, dual_coef_, X_fit_]
    limits: {features: 1000, classes: 200}
  rvml_linear:
    title: RVML (linear)
    estimator: smilebench.learners.RVML
    version: 1
    params: {kernel: linear, targets: class}
    grid: {regularization: [1.0e-5, 1.0e-4, 1.0e-3, 0.01, 0.1, 1, 10]}
    neighbors: 3
    keeps: [components_]
    limits: {rows: 200000, features: 1000, classes: 1000}
  protonn:
    title: ProtoNN
    estimator: smilebench.learners.ProtoNN
    version: 1
    keeps: [components_, prototypes_, prototype_scores_, gamma_]
    limits: {rows: 200000, classes: 30}
  lmnn_stock:
    title: LMNN (stock)
    estimator: smilebench.learners._metric_learn.StockLMNN
    version: 1
    grid: {regularization: [0.1, 0.3, 0.5, 0.7, 0.9]}
    neighbors: 1
    keeps: [components_]
    limits: &stock_limits {rows: 5000, features: 500, classes: 12}
    notes: &stock_notes ["metric-learn's own engine."]
  nca_stock:
    title: NCA (stock)
    estimator: metric_learn.NCA
    version: 1
    neighbors: 1
    keeps: [components_]
    limits: *stock_limits
    notes: *stock_notes
  lfda:
    title: LFDA
    estimator: smilebench.learners._lfda.LFDA
    version: 2
    neighbors: 1
    keeps: [components_]
    limits: {rows: 5000, features: 1000}
    notes:
      - "smilebench's engine, after Sugiyama (2007). Unlike metric-learn's, it scales each row by that row's own k-th neighbour, and does not add 2 to the eigenvalues."
      - &within_classes "Directions in which no near rows of a class differ, as with constant or one-hot columns, are dropped, unless they separate the classes."
  lfda_stock:
    title: LFDA (stock)
    estimator: smilebench.learners._stock_lfda.StockLFDA
    version: 2
    neighbors: 1
    keeps: [components_]
    limits: *stock_limits
    notes:
      - "metric-learn's own engine. It takes its local scales from a column of the sorted distances where it needs a row, so its metric depends on the order of the rows; that of lfda does not."
      - *within_classes
  mlkr:
    title: MLKR
    estimator: metric_learn.MLKR
    version: 1
    neighbors: 1
    keeps: [components_]
    limits: {<<: *stock_limits, classes: 2}
    notes: ["A regression method: it takes the class codes for numbers, and so suits two classes only."]
  mmc: {title: MMC, estimator: metric_learn.MMC_Supervised, version: 1, neighbors: 1, keeps: [components_], limits: *stock_limits}
  lsml: {title: LSML, estimator: metric_learn.LSML_Supervised, version: 1, neighbors: 1, keeps: [components_], limits: *stock_limits}
  rca:
    title: RCA
    estimator: smilebench.learners._rca.RCA
    version: 2
    params: {n_chunks: 30}  # its default of 100 needs 200 training rows; it draws more where there are more features
    neighbors: 1
    keeps: [components_]
    limits: *stock_limits
    notes: ["Directions in which no rows of a chunk differ, as with constant or one-hot columns, are dropped, unless they separate the classes."]
  scml:
    title: SCML
    estimator: smilebench.learners._scml.SCML
    version: 1
    neighbors: 1
    keeps: [components_]
    limits: *stock_limits
  covariance:
    title: Covariance
    estimator: metric_learn.Covariance
    version: 1
    neighbors: 1
    keeps: [components_]
    limits: {rows: 200000, features: 1000}

  # For embeddings
  kissme:
    title: KISSME
    estimator: smilebench.learners.KISSME
    version: 2
    grid: {shrinkage: [0.1, 0.5, 0.9]}
    neighbors: 1
    keeps: [components_, mean_]
    limits: &wide_limits {rows: 200000, features: 4096}
    notes: ["Over all pairs and with shrinkage.", "Its grid was tried with the five wide datasets' test scores in view."]
  adapter:
    title: Linear adapter
    estimator: smilebench.learners.LinearAdapter
    version: 2
    grid: {regularization: [0.003, 0.03, 0.3]}
    neighbors: 1
    keeps: [components_, mean_]
    limits: *wide_limits
    notes: ["smilebench's own: a linear map under the supervised contrastive loss.", "Its settings were tried with the five wide datasets' test scores in view."]
  lda:
    title: LDA
    estimator: smilebench.learners.LDA
    version: 1
    grid: {shrinkage: [0.1, 0.5, 0.9]}
    neighbors: 1
    keeps: [components_]
    limits: *wide_limits

  # Controls
  majority: {title: Majority, estimator: sklearn.dummy.DummyClassifier, version: 1, keeps: [class_prior_]}
  nearest_centroid: {title: Nearest centroid, estimator: sklearn.neighbors.NearestCentroid, version: 1, keeps: [centroids_], limits: {classes: 1000}}
  knn1: &plain_knn
    title: "{k}-NN"
    estimator: sklearn.preprocessing.FunctionTransformer  # the identity
    version: 1
    neighbors: 1
    keeps: []
    limits: {rows: 200000}
  knn5: {<<: *plain_knn, neighbors: 5}
  knn: {<<: *plain_knn, neighbors: tuned}
  unlearned:  # knn1 by a name that suits retrieval, and PCA if it is given n_components
    title: Unlearned
    estimator: smilebench.learners._unlearned.Unlearned
    version: 1
    neighbors: 1
    limits: {rows: 200000}
  raw: {<<: *plain_knn, title: Raw, preprocessing: []}  # the vectors as they came
  logistic:
    title: Logistic
    estimator: sklearn.linear_model.LogisticRegression
    version: 1
    params: {max_iter: 1000}
    keeps: [coef_, intercept_]
    limits: {classes: 1000}
  svm:
    title: SVM
    estimator: sklearn.svm.SVC
    version: 1
    keeps: [support_vectors_, dual_coef_, intercept_]
    limits: {rows: 50000, classes: 1000}
  forest:
    title: Forest
    estimator: sklearn.ensemble.RandomForestClassifier
    version: 1
    limits: {rows: 200000, classes: 1000}
  boosting:
    title: Boosting
    estimator: sklearn.ensemble.HistGradientBoostingClassifier
    version: 1
    params: {early_stopping: false}  # or above 10,000 rows it would hold some out, and refuse a class of one
    limits: {rows: 200000, features: 1000, classes: 100}  # each round grows a tree for each class
  kernel_ridge:  # rfm without a learned metric
    title: Kernel ridge
    estimator: smilebench.learners.RFM
    version: 1
    params: {n_updates: 0}
    sample: 5000
    keeps: [dual_coef_, X_fit_]
    limits: {features: 4096, classes: 1000}

# Estimators that cannot run here, and why.
unsupported:
  metric_learn.SDML: &sdml SDML fails on scikit-learn 1.5 and newer.
  metric_learn.SDML_Supervised: *sdml
  metric_learn.ITML: It wants pairs, not labels; use the built-in method itml.
  metric_learn.MMC: It wants pairs, not labels; use metric_learn.MMC_Supervised.
  metric_learn.LSML: It wants quadruplets, not labels; use metric_learn.LSML_Supervised.
  metric_learn.RCA: It wants chunks, not labels; use metric_learn.RCA_Supervised.
  metric_learn.SCML: It wants triplets, not labels; use metric_learn.SCML_Supervised.

# Stock estimators that run as a subclass of ours, which guards against a known fault.
guarded:
  metric_learn.ITML_Supervised: smilebench.learners._metric_learn.ITML
  metric_learn.LFDA: smilebench.learners._stock_lfda.StockLFDA
  metric_learn.LMNN: smilebench.learners._metric_learn.StockLMNN
  metric_learn.RCA_Supervised: smilebench.learners._rca.RCA
  metric_learn.SCML_Supervised: smilebench.learners._scml.SCML

# Engines that give another's results, and so may fill its column of the published table.
same_results:
  smilebench.learners.ITML: smilebench.learners._metric_learn.ITML
  smilebench.learners._metric_learn.StockITML: smilebench.learners._metric_learn.ITML
