# Some folds have no row of the rare class.
data: {sizes: [60, 4]}
methods: [majority, knn1, tuned]
splitting: folds
n_splits: 8
metrics: [balanced_accuracy, macro_f1, roc_auc]
cv_folds: 5
tuning_metric: average_precision
method_definitions:
  tuned: {extends: knn1, neighbors: [3, 9]}
