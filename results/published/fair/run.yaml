protocol: paper
n_splits: 10
train_fraction: 0.6
cv_folds: 5
seed: 0
stratify: false
preprocessing: [standardize, unit_norm]
splitting: random
distance: euclidean
label_noise: 0
noise_features: 0
group_copies: false
train_rows: null
datasets: [australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, ringnorm, twonorm]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile]
controls: [majority, nearest_centroid, knn, logistic, svm]
neighbors: tuned
budget: null
tuning_metric: accuracy
metrics: [accuracy, balanced_accuracy]
focus: smile
averages: {}
latex: {caption: null, label: 'tab:table1', footnotes: true, marks: false}
notice: null
reuse: []
output_dir: results/fair
method_definitions:
  nca:
    grid:
      max_iter: [1, 2, 4, 8, 20, 100]
  lmnn:
    grid:
      regularization: [0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999]
  itml:
    extends: itml_fast
    title: ITML
    grid:
      gamma: [0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000]
  gmml:
    grid:
      t: [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
  dmpl:
    grid:
      mu: [0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99]
  snc:
    grid:
      ratio: [0.0001, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16]
  smile:
    grid:
      regularization: [0, 0.03, 0.1, 0.3, 1, 3]
  logistic:
    grid:
      C: [0.001, 0.01, 0.1, 1, 10, 100, 1000]
  svm:
    grid:
      C: [0.01, 0.1, 0.3, 1, 3, 10]
dataset_definitions: {}
theory:
  smile: {}
  record_every: 50
  concentration:
    dataset: german
    sizes: [100, 200, 300, 400, 500]
    repeats: 100
  regularization:
    dataset: heart
    grid: [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5]
  diagnostics:
    dataset: german
    methods: [smile, nca, knn1, knn5, logistic, majority]
    sizes: [50, 100, 200, 400]
    repeats: 30
    radii: [0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
    long_run: 10
  overfitting:
    datasets: [german, heart, australian]
    sizes: [30, 60, 120]
    repeats: 30
    regularization: 0
    learning_rate: 0.1
    max_iter: null
  smoothness: {points: 41}
  optimizers: {size: 200, regularization: 0.01, learning_rate: 0.5, batch_size: 16, passes: 2000, steps: 500, repeats: 30}
  capacity:
    dataset: german
    size: 120
    repeats: 30
    max_iter: 1000
    prototypes: [1, 2, 4, 8]
    grid: [0, 0.01, 0.03, 0.1]
