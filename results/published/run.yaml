datasets: [australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, ringnorm, twonorm]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile]
controls: [majority, nearest_centroid, knn1, knn5, logistic, svm]
n_splits: 10
train_fraction: 0.6
cv_folds: 10
seed: 0
stratify: false
preprocessing: [standardize, unit_norm]
neighbors: null
focus: smile
reuse: null
output_dir: results
method_definitions: {}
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
