protocol: paper
metrics: [accuracy, balanced_accuracy]
datasets: [australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, ringnorm, twonorm]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile]
controls: [majority, nearest_centroid, knn, logistic, svm]
n_splits: 10
train_fraction: 0.6
cv_folds: 5
seed: 0
stratify: false
preprocessing: [standardize, unit_norm]
neighbors: [1, 3, 5, 7, 11, 15, 21, 31, 45, 63, 91, 127]
tuning_metric: accuracy
focus: smile
latex: {caption: null, label: 'tab:table1', footnotes: true, marks: false}
notice: null
reuse: null
output_dir: results/fair
method_definitions:
  knn: {extends: knn1, title: k-NN}
  nca:
    extends: nca
    grid:
      max_iter: [1, 2, 4, 8, 20, 100]
  lmnn:
    extends: lmnn
    grid:
      regularization: [0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999]
  itml:
    extends: itml_fast
    title: ITML
    grid:
      gamma: [0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000]
  gmml:
    extends: gmml
    grid:
      t: [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
  dmpl:
    extends: dmpl
    grid:
      mu: [0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99]
  snc:
    extends: snc
    grid:
      ratio: [0.0001, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16]
  smile:
    extends: smile
    grid:
      regularization: [0, 0.03, 0.1, 0.3, 1, 3]
  logistic:
    extends: logistic
    grid:
      C: [0.001, 0.01, 0.1, 1, 10, 100, 1000]
  svm:
    extends: svm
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
    datasets: []
    sizes: [30, 60, 120]
    repeats: null
    regularization: 0
    learning_rate: 0.1
    max_iter: null
  smoothness: {points: 41}
  optimizers: {size: 200, regularization: 0.01, learning_rate: 0.5, batch_size: 16, passes: 2000, steps: 500, repeats: null}
  capacity:
    dataset: null
    size: 120
    repeats: null
    prototypes: [1, 2, 4, 8]
    grid: [0, 0.01, 0.03, 0.1]
    max_iter: 1000
