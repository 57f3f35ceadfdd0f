datasets: [plants]
methods: [shrinking, centroid, smile]
controls: [knn5, logistic]
n_splits: 3
cv_folds: 3
focus: shrinking
method_definitions:
  shrinking:
    estimator: shrinking.Shrinking
    grid: {shrinkage: [0.1, 0.5, 0.9]}
    neighbors: [1, 5]
    title: Shrinking
  centroid: {rule: baselines/centroid.smk}
dataset_definitions:
  plants: {path: plants.csv, label: species, drop: [id]}
