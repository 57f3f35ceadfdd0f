data: {sizes: [50, 40, 30], columns: 6}
methods: [knn5, kissme, lda, logistic]
distance: cosine
preprocessing: [center, unit_scale]
stratify: true
tuning_metric: map_at_r
metrics: [accuracy, map_at_r]
method_definitions:
  logistic: {extends: logistic, grid: {C: [0.01, 100]}}  # which has no map to be tuned by
