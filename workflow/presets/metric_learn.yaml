# Every supervised learner of the metric-learn library that works, with k tuned, on the small datasets.
# NCA, LMNN and ITML run on our compiled engines; nca_stock and lmnn_stock are the library's own.
datasets:
  [australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, iris, wine, glass, balance, vehicle, vowel]
methods: [nca, lmnn, itml, lfda, lfda_corrected, mmc, lsml, rca, scml, mlkr, covariance]
controls: [majority, knn]
n_splits: 5
cv_folds: 3
stratify: true
preprocessing: [standardize, unit_scale]
neighbors: [1, 3, 5, 7, 11]
focus: lmnn
method_definitions:
  itml: {extends: itml_fast, title: ITML}
  knn: {extends: knn1, title: k-NN}
output_dir: results/metric_learn
