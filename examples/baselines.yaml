# Both ways of adding a baseline: smilebench run --configfile examples/baselines.yaml
datasets: [sklearn_wdbc]
methods: [knn, fisher, centroid]
focus: fisher
controls: [nearest_centroid]
output_dir: results/example

method_definitions:
  fisher:
    estimator: examples.baselines.fisher_weights.FisherWeights
    grid: {power: [0.25, 0.5, 1]}
  centroid: {rule: examples/baselines/centroid.smk}
