# Some folds have no row of the rare class.
data: {sizes: [60, 4]}
methods: [majority, knn1]
splitting: folds
n_splits: 8
metrics: [balanced_accuracy, macro_f1]
