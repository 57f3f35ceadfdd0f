# Above 40 classes GMML draws no pairs, and ITML is beyond its limit.
data: {sizes: [5], times: 45, columns: 6, spread: 0.3}
methods: [gmml, kissme, lda, adapter, dmlmj, lmnn, snc, itml_fast, knn1]
metrics: [accuracy, macro_f1, map_at_r]
method_definitions:
  adapter: {extends: adapter, params: {batch_size: 32, max_iter: 20}}
