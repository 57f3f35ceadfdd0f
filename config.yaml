# Table 1 of Dong et al. (NeurIPS 2020). docs/configuration.md describes every key.

datasets: [australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, ringnorm, twonorm]

# The table's columns. data/methods.yaml defines these and more, such as protonn, lfda and lmnn_stock.
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile]

# paper, the protocol of Dong et al.; or standard, which tunes every method on equal terms (data/standard.yaml).
# Null is paper if all of `datasets` are the paper's, and standard otherwise.
protocol: null

# Null takes the protocol's value. Any other is a departure from the protocol, and becomes a footnote.
#                       paper                        standard
n_splits: null        # 10                           5
train_fraction: null  # 0.6                          0.6
stratify: null        # false                        true
group_copies: null    # false                        true: copies of a row stay on one side
cv_folds: null        # 10                           3
preprocessing: null   # [standardize, unit_norm]     [standardize, unit_scale]
# A k, a list or `tuned`, in place of every k-NN method's own
neighbors: null       # 1 or 5, by method            [1, 3, 5, 7, 11, 15, 21, 31, 45, 63, 91, 127]
# Candidates for a grid with a range in it. The paper's grids have none; under standard, the built-in methods' do.
budget: null          # 10, or 4 on wide data        10, or 4 on wide data

# Plain classifiers, run on the same splits and tabled apart; [] for none.
#   paper     [majority, nearest_centroid, knn1, knn5, logistic, svm]
#   standard  [majority, knn, logistic, svm, forest]
controls: null

# The first leads the table and the statistics; see `smilebench list metrics`.
#   paper     [accuracy, balanced_accuracy]
#   standard  [accuracy, balanced_accuracy, roc_auc]
metrics: null  # for unseen classes, [map_at_r, r_precision, recall_at_1]

# These are alike in both protocols, and a change is a departure too.
splitting: random  # or folds: n_splits-fold cross-validation; or classes: no class is on both sides
seed: 0
distance: euclidean  # or cosine: between mapped rows; the standard steps are then [center, unit_scale]
label_noise: 0  # this share of the training labels goes to another class
noise_features: 0  # this many standard normal columns are added before preprocessing
train_rows: null  # the most training rows of a split, as a stratified sample
tuning_metric: null  # what cross-validation maximises; null is accuracy or, for unseen classes, the leading metric

focus: smile  # the method that the statistics compare with the rest
averages: {}  # more rows below Average, each of some datasets, as in {Small: [heart, liver]}
latex: {caption: null, label: "tab:table1", footnotes: true, marks: false}  # table1.tex; see docs/report.md
notice: null  # a line for the top of the page
reuse: null  # an earlier run, or a list of them, whose matching splits are taken instead of fitted, such as published
output_dir: results
mirror: null  # a folder or URL laid out as <dataset>/<file>; SMILEBENCH_MIRROR applies when this is null

refit: []  # methods to fit again, whatever is stored
retry_failed: false  # fit failed and timed-out splits again
stop_on_failure: false  # make a method's first failure stop the run, not give NA

# Your own methods. List a name under `methods` to run it; see docs/adding-a-baseline.md.
#   tree: {estimator: sklearn.tree.DecisionTreeClassifier, grid: {max_depth: {integers: [2, 20]}}}
#   smile_4: {extends: smile, params: {n_prototypes: 4}}
#   theirs: {rule: baselines/theirs.smk}
method_definitions:

# Your own tables. List a name under `datasets` to run it; see docs/your-data.md.
#   mine: {path: my.csv, label: outcome}
dataset_definitions:

# `snakemake sweep` varies one or two of train_fraction, train_rows, seed, label_noise, noise_features,
# n_components and <method>.<parameter>; see docs/sweeps.md.
#   train_fraction: [0.1, 0.3, 0.6]
sweep:

# `snakemake theory`; see docs/theory.md. Early stopping is studied on each of `datasets`.
theory:
  smile: {}  # SMILE's parameters, where they are to differ from the paper's
  record_every: 50
  concentration: {dataset: german, sizes: [100, 200, 300, 400, 500], repeats: 100}
  regularization: {dataset: heart, grid: [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5]}
  diagnostics:
    dataset: german
    methods: [smile, nca, knn1, knn5, logistic, majority]
    sizes: [50, 100, 200, 400]
    repeats: 30
    radii: [0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
    long_run: 10  # F* comes from a run this many times as long
  overfitting:
    datasets: []  # if empty, the first three among those above and `datasets`
    sizes: [30, 60, 120]
    repeats: null  # as for the diagnostics, here and below
    regularization: 0
    learning_rate: 0.1
    max_iter: null  # as for SMILE
  smoothness: {points: 41}  # on concentration's dataset, like the optimisers
  optimizers: {size: 200, regularization: 0.01, learning_rate: 0.5, batch_size: 16, passes: 2000, steps: 500, repeats: null}
  capacity:
    dataset: null  # as for the diagnostics
    size: 120
    repeats: null
    prototypes: [1, 2, 4, 8]
    grid: [0, 0.01, 0.03, 0.1]
    max_iter: 1000
