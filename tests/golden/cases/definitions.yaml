# What a user's definition may hold.
data: {sizes: [60, 25]}
methods: [steps, inner_in_grid, grids, losing_candidate, sparse_map, tuple_value, steps_in_grid, weighted, own_steps, inner_search, constant, one_against_rest]
method_definitions:
  steps:
    estimator: sklearn.pipeline.Pipeline
    params:
      steps:
        - [reduce, {estimator: sklearn.random_projection.GaussianRandomProjection, params: {n_components: 3}}]
        - [learn, {estimator: smilebench.learners.GMML}]
      learn__t: 0.3
    grid: {reduce__n_components: [2, 4]}
    neighbors: 3
  inner_in_grid:
    estimator: sklearn.ensemble.BaggingClassifier
    params: {n_estimators: 3}
    grid:
      estimator: [{estimator: sklearn.tree.ExtraTreeClassifier}]
      estimator__max_depth: [1, 4]
  steps_in_grid:
    estimator: sklearn.multiclass.OneVsRestClassifier
    params: {estimator: {estimator: sklearn.pipeline.Pipeline, params: {steps: [[svm, {estimator: sklearn.svm.SVC}]]}}}
    grid: {estimator__steps: [[[tree, {estimator: sklearn.tree.ExtraTreeClassifier}]]]}
  weighted: {extends: logistic, params: {class_weight: {1: 0.2}}}
  own_steps: {extends: knn5, preprocessing: [minmax]}
  inner_search:
    estimator: sklearn.model_selection.GridSearchCV
    params: {estimator: {estimator: sklearn.svm.SVC}, param_grid: {class_weight: [{1: 0.2}, {2: 0.3}], C: [1]}, cv: 2}
  constant: {extends: majority, params: {strategy: constant, constant: 2.0}}
  one_against_rest:
    estimator: sklearn.multiclass.OneVsRestClassifier
    params: {estimator: {estimator: sklearn.svm.SVC, params: {class_weight: {1: 5}}}}
  grids: {extends: svm, grid: [{kernel: [linear], C: [0.01, 1]}, {kernel: [rbf], gamma: [0.1, 30]}]}
  losing_candidate: {estimator: sklearn.svm.NuSVC, grid: {nu: [0.1, 0.3, 0.9]}}
  sparse_map: {estimator: sklearn.ensemble.RandomTreesEmbedding, params: {n_estimators: 5}, neighbors: 3}
  tuple_value: {estimator: sklearn.preprocessing.MinMaxScaler, params: {feature_range: {tuple: [-1, 2]}}, neighbors: 1}
