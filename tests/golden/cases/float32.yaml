# Large enough for float32, for NCA's wide objective, and for R2LML's lagging singular vectors.
data: {sizes: [450, 450], columns: 150, spread: 3, decimals: 3}
methods: [nca, smile, snc, r2lml]
method_definitions:
  nca: {extends: nca, params: {max_iter: 2}}
  smile: {extends: smile, params: {max_iter: 20, learning_rate: 0.5}}
  snc: {extends: snc, params: {max_iter: 2, ratio: 0.4}}
  r2lml: {extends: r2lml, params: {n_steps: 50, n_metrics: 2, n_rounds: 1}}
