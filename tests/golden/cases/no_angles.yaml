data: {sizes: [50, 40]}
methods: [lda, one_or_three, classifier]
metrics: [accuracy, map_at_r]
distance: cosine
method_definitions:
  classifier: {estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis}
  one_or_three: {estimator: sklearn.decomposition.PCA, grid: {n_components: [1, 3]}, neighbors: 1}
