# Whole numbers: the earlier of equally near rows wins, and the lower of equally voted classes.
data: {sizes: [40, 40, 40], columns: 3, decimals: 0}
methods: [knn1, even_k]
metrics: [accuracy, map_at_r, recall_at_2]
preprocessing: []
n_splits: 2
method_definitions:
  even_k: {extends: knn1, neighbors: [2, 4, 6]}
