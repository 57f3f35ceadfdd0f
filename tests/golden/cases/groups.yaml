# Few groups, so that some are exchanged to have every class on both sides.
data: {sizes: [60, 35, 15, 10], groups: 11}
methods: [knn1, gmml]
stratify: true
n_splits: 3
