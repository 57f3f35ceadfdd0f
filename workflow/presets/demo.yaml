# A first look that needs no network: bundled and simulated data, and a part of the methods.
datasets: [sklearn_wdbc, simulated_twonorm, simulated_ringnorm]
methods: [nca, lmnn, itml, gmml, smile]
controls: [knn5, logistic]
n_splits: 3
cv_folds: 3
output_dir: results/demo
