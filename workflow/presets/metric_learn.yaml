# Every supervised learner of the metric-learn library that works, with k tuned, on the small datasets.
# NCA, LMNN and ITML run on our compiled engines; nca_stock and lmnn_stock are the library's own.
protocol: standard
datasets:
  [australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, iris, wine, glass, balance, vehicle, vowel]
methods: [nca, lmnn, itml, lfda, lfda_stock, mmc, lsml, rca, scml, mlkr, covariance]
controls: [majority, knn]
focus: lmnn
output_dir: results/metric_learn
