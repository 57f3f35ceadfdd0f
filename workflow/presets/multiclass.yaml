# Twelve datasets with 3 to 26 classes: the paper's methods, and two forms of SMILE for many classes.
datasets: [iris, wine, glass, libras, balance, vehicle, vowel, segment, optdigits, satimage, pendigits, letter]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile, smile_multiclass, smile_softmax]
controls: [majority, knn, logistic, svm]
n_splits: 5
cv_folds: 3
stratify: true
preprocessing: [standardize, unit_scale]
neighbors: [1, 3, 5, 7, 11]
focus: smile_softmax
method_definitions:
  itml: {extends: itml_fast, title: ITML}
  knn: {extends: knn1, title: k-NN}
  logistic: {extends: logistic, grid: {C: [1, 10, 100]}}
  svm: {extends: svm, grid: {C: [1, 10, 100]}}
  # On the four largest datasets these learn from a sample, to save time. It would not speed up ITML or R2LML.
  lmnn: {extends: lmnn, sample: 3000}
  rvml: {extends: rvml, sample: 3000}
  smile: {extends: smile, sample: 3000}
  smile_multiclass: {extends: smile_multiclass, sample: 3000}
output_dir: results/multiclass
