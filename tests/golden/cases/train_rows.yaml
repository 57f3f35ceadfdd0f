data: {sizes: [70, 40, 10], groups: 30, copies: 40}
methods: [knn1, gmml]
train_rows: 40
group_copies: true
train_fraction: 0.7
n_splits: 2
