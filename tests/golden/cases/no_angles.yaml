data: {sizes: [50, 40]}
methods: [lda, one_or_three]
distance: cosine
method_definitions:
  one_or_three: {estimator: sklearn.decomposition.PCA, grid: {n_components: [1, 3]}, neighbors: 1}
