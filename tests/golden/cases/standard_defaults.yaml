data: {sizes: [50, 30], columns: 4, copies: 30}
protocol: standard
methods: [knn, gmml, logistic, ranges]
n_splits: null
cv_folds: null
method_definitions:
  ranges:
    estimator: sklearn.svm.SVC
    grid:
      - {C: {log: [0.01, 100]}, kernel: [rbf, sigmoid]}
      - {kernel: [poly], degree: {integers: [2, 3]}, coef0: {uniform: [0, 1]}}
