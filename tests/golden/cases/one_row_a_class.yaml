# No fold is left to tune on, and nothing varies within a class.
data: {sizes: [2, 2], columns: 3}
methods: [knn, r2lml, nca]
stratify: true
train_fraction: 0.5
method_definitions:
  nca: {extends: nca, params: {init_shrinkage: 0.5}}
  knn: {extends: knn1, neighbors: [1, 2]}
  r2lml: {extends: r2lml, neighbors: 1}
