# The suite on twelve of its datasets: the usual ones of metric-learning papers, with 3 to 26 classes.
protocol: standard
datasets: [iris, wine, glass, libras, balance, vehicle, vowel, segment, optdigits, satimage, pendigits, letter]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile, smile_softmax, rfm, lda, kissme, lfda]
controls: [majority, knn, logistic, svm, kernel_ridge, forest, boosting]
train_rows: 1000
focus: knn
output_dir: results/multiclass
