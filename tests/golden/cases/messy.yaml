# Missing values, a text column and a constant one: the learners drop directions, or shrink.
data: {sizes: [60, 50, 40], columns: 3, messy: true}
methods: [knn1, logistic, gmml, dmlmj, lfda, rca, kissme, covariance]
metrics: [accuracy, map_at_r]
preprocessing: [standardize, unit_scale]
method_definitions:
  kissme: {extends: kissme, grid: {shrinkage: [0, 0.1, 0.5]}}  # 0 fails, and so does `fit_grid`
