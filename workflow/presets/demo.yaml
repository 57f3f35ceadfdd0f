# A first look that needs no network: bundled and simulated data, and a part of the methods.
protocol: paper
datasets: [sklearn_wdbc, simulated_twonorm, simulated_ringnorm]
methods: [nca, lmnn, itml, gmml, smile]
controls: [knn5, logistic]
n_splits: 3
cv_folds: 3
output_dir: results/demo
notice: >-
  This is a demo: a few methods on small bundled and simulated datasets, too little for any conclusion.
  Next, run "smilebench run" for the table of Dong et al., or "smilebench compare FILE --label COLUMN" for your own data.
theory:
  concentration: {dataset: simulated_ringnorm, sizes: [50, 100, 200], repeats: 10}
  regularization: {dataset: sklearn_wdbc, grid: [0.1, 0.5, 1, 2]}
  diagnostics: {dataset: sklearn_wdbc, methods: [smile, knn1, majority], sizes: [50, 200], repeats: 5, long_run: 4}
  overfitting: {sizes: [30, 120], repeats: 5, max_iter: 1000}
  smoothness: {points: 6}
  optimizers: {size: 64, passes: 300, steps: 100}
  capacity: {size: 60, prototypes: [1, 4], grid: [0, 0.1]}
