# Fewer training rows than columns, so these learn in the span of the rows.
data: {sizes: [25, 25, 25], columns: 60, spread: 2}
methods: [lmnn, dmpl, smile, smile_softmax]
method_definitions:
  lmnn: {extends: lmnn, params: {max_iter: 10, regularization: 0.5}}
  dmpl: {extends: dmpl, params: {max_iter: 10, mu: 0.5}}
  smile: {extends: smile, params: {max_iter: 50, learning_rate: 0.5, regularization: 0.05}}
  smile_softmax: {extends: smile_softmax, params: {max_iter: 10, n_prototypes: 2}}
