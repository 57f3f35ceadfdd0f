# Tuning by the scores for the classes, of which one is absent from some folds and test sides.
data: {sizes: [50, 40, 3]}
methods: [knn, svm, pairs, only_labels]
metrics: [roc_auc, average_precision]
tuning_metric: roc_auc
n_splits: 3
cv_folds: 3
train_fraction: 0.7
method_definitions:
  knn: {extends: knn1, neighbors: [1, 5, 9]}
  svm: {extends: svm, grid: {C: [0.1, 10]}}
  pairs: {estimator: sklearn.svm.SVC, params: {decision_function_shape: ovo}}
  only_labels:
    estimator: sklearn.ensemble.VotingClassifier
    params: {estimators: [{tuple: [svm, {estimator: sklearn.svm.SVC}]}]}
    grid: {svm__C: [0.1, 10]}
