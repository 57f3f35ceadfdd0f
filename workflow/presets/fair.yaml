# The paper's splits and preprocessing, with tuning on equal terms.
# Every k-NN method, yours included, chooses k from one grid, and the methods that the paper leaves at one
# setting choose their regularisation. The grids were set by validation scores alone; see docs/results.md.
protocol: paper
cv_folds: 5
neighbors: tuned
controls: [majority, nearest_centroid, knn, logistic, svm]
method_definitions:
  # Stopping early is all that regularises NCA.
  nca: {grid: {max_iter: [1, 2, 4, 8, 20, 100]}}
  lmnn: {grid: {regularization: [0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999]}}
  itml: {extends: itml_fast, title: ITML, grid: {gamma: [0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000]}}
  gmml: {grid: {t: [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]}}
  dmpl: {grid: {mu: [0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99]}}
  # The smallest ratio leaves one prototype to a class.
  snc: {grid: {ratio: [0.0001, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16]}}
  smile: {grid: {regularization: [0, 0.03, 0.1, 0.3, 1, 3]}}
  logistic: {grid: {C: [0.001, 0.01, 0.1, 1, 10, 100, 1000]}}
  svm: {grid: {C: [0.01, 0.1, 0.3, 1, 3, 10]}}
output_dir: results/fair
