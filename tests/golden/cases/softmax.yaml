# With few iterations, since over all of them L-BFGS makes much of the processor's rounding.
data: {sizes: [45, 35, 30]}
methods: [smile_softmax]
metrics: [accuracy, roc_auc, map_at_r]
method_definitions:
  smile_softmax: {extends: smile_softmax, params: {max_iter: 15}}
