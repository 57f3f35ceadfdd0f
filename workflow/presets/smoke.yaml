# Every default method on one small dataset. A method's failure fails the run.
datasets: [heart]
n_splits: 2
cv_folds: 3
stop_on_failure: true
output_dir: results/smoke
