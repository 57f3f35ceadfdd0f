# Above 1,000 classes of so few rows nothing is stratified, and a fold is scored on 1,000 of its classes.
data: {sizes: [1, 2, 3], times: 900, columns: 6, spread: 0.05}
methods: [knn1, kissme]
metrics: [map_at_r]
stratify: true
n_splits: 1
cv_folds: 2
