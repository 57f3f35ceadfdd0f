protocol: paper
metrics: [accuracy, balanced_accuracy]
datasets: [iris, wine, glass, libras, balance, vehicle, vowel, segment, optdigits, satimage, pendigits, letter]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile, smile_multiclass, smile_softmax]
controls: [majority, knn, logistic, svm]
n_splits: 5
train_fraction: 0.6
cv_folds: 3
seed: 0
stratify: true
preprocessing: [standardize, unit_scale]
neighbors: [1, 3, 5, 7, 11]
tuning_metric: accuracy
focus: smile_softmax
latex: {caption: null, label: 'tab:table1', footnotes: true, marks: false}
notice: null
reuse: null
output_dir: results/multiclass
method_definitions:
  itml: {extends: itml_fast, title: ITML}
  knn: {extends: knn1, title: k-NN}
  logistic:
    extends: logistic
    grid:
      C: [1, 10, 100]
  svm:
    extends: svm
    grid:
      C: [1, 10, 100]
  lmnn: {extends: lmnn, sample: 3000}
  rvml: {extends: rvml, sample: 3000}
  smile: {extends: smile, sample: 3000}
  smile_multiclass: {extends: smile_multiclass, sample: 3000}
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
