# A learner in PyTorch beside built-in baselines: smilebench run --configfile examples/pytorch.yaml
datasets: [sklearn_wdbc]
methods: [soft_neighbors, nca, lmnn, knn]
controls: [logistic]
focus: soft_neighbors
protocol: standard
output_dir: results/pytorch

method_definitions:
  soft_neighbors:
    estimator: examples.baselines.soft_neighbors.SoftNeighbors
    grid: {learning_rate: {log: [0.001, 0.1]}}
    neighbors: tuned
