# Every default method on one small dataset. A method's failure fails the run.
datasets: [heart]
n_splits: 2
cv_folds: 3
stop_on_failure: true
output_dir: results/smoke
theory:
  concentration: {dataset: heart, sizes: [50, 100], repeats: 10}
  regularization: {dataset: heart, grid: [0.1, 0.5, 1, 2]}
  diagnostics: {dataset: heart, methods: [smile, knn1, majority], sizes: [40, 120], repeats: 5, long_run: 4}
