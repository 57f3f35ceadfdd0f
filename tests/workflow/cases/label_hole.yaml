protocol: paper
datasets: [stones]
dataset_definitions:
  stones: {path: rare_middle.csv, label: grade}
controls: []
n_splits: 2
cv_folds: 3
output_dir: out/label_hole
methods: [strict]
method_definitions:
  strict: {estimator: own_methods.StrictLogistic, grid: {C: [1, 10]}}
