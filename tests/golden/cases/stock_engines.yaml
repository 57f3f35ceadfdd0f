# With few steps, since metric-learn's loops take seconds.
data: {sizes: [45, 35, 30]}
methods: [itml_stock, lmnn_stock]
metrics: [accuracy, map_at_r]
method_definitions:
  itml_stock: {extends: itml_stock, params: {max_iter: 5}, grid: {gamma: [0.25, 4]}}
  lmnn_stock: {extends: lmnn_stock, params: {max_iter: 20}, grid: {regularization: [0.1, 0.9]}}
