data: {sizes: [50, 40, 30]}
methods: [knn1, gmml, logistic]
label_noise: 0.2
noise_features: 3
n_splits: 2
neighbors: [1, 3, 7]
tuning_metric: macro_f1
preprocessing: [minmax]
