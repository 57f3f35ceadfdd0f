# Every default method on one small dataset. A method's failure fails the run.
protocol: paper
datasets: [heart]
n_splits: 2
cv_folds: 3
stop_on_failure: true
output_dir: results/smoke
theory:
  concentration: {dataset: heart, sizes: [50, 100], repeats: 10}
  regularization: {dataset: heart, grid: [0.1, 0.5, 1, 2]}
  diagnostics: {dataset: heart, methods: [smile, knn1, majority], sizes: [40, 120], repeats: 5, long_run: 4}
  overfitting: {sizes: [30, 120], repeats: 5, max_iter: 1000}
  smoothness: {points: 6}
  optimizers: {size: 64, passes: 300, steps: 100}
  capacity: {size: 60, prototypes: [1, 4], grid: [0, 0.1]}
