# A class that some folds and sides lack.
data: {sizes: [40, 30, 2], columns: 4}
methods: [majority, knn5, logistic, lmnn, lmnn_stock, smile, too_large]
metrics: [balanced_accuracy, macro_f1]
tuning_metric: balanced_accuracy
n_splits: 3
method_definitions:
  lmnn_stock: {extends: lmnn_stock, params: {regularization: 0.5, max_iter: 10}}
  too_large: {extends: knn1, neighbors: 60}
