data: {sizes: [50, 40, 30]}
methods: [knn1, gmml]
splitting: folds
stratify: true
n_splits: 3
cv_folds: 4
preprocessing: [standardize, pca_3]
