# R2LML learns from a sample, ITML finds its bounds by blocks, and `sample` draws its rows.
data: {sizes: [1500, 1000, 100], columns: 3, decimals: 4}
methods: [r2lml, itml_blocks, sampled_map, sampled_search, sampled_classifier]
train_fraction: 0.9
method_definitions:
  r2lml: {extends: r2lml, params: {n_steps: 20, n_metrics: 2}}
  itml_blocks: {extends: itml_fast, params: {gamma: 1, n_constraints: 1000, max_iter: 5}}
  sampled_map: {extends: gmml, sample: 100}
  sampled_search: {extends: r2lml, sample: 40, neighbors: [1, 5, 50]}
  sampled_classifier: {extends: logistic, sample: 30}
