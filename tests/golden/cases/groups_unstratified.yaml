data: {sizes: [60, 60], groups: 15}
methods: [knn1, gmml]
n_splits: 2
