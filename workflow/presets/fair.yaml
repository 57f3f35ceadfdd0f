# Tuning on equal terms, by the same folds.
# Every k-NN method, yours included, chooses k from one grid, and the methods that the paper leaves at one
# setting choose their regularisation.
neighbors: [1, 3, 5, 7, 9, 11, 15, 21]
controls: [majority, nearest_centroid, knn, logistic, svm]
method_definitions:
  knn: {extends: knn1, title: k-NN}
  itml: {extends: itml_fast, title: ITML}
  smile: {extends: smile, grid: {regularization: [0.1, 0.3, 1]}}
  logistic: {extends: logistic, grid: {C: [0.1, 1, 10]}}
  svm: {extends: svm, grid: {C: [0.1, 1, 10]}}
output_dir: results/fair
