# More columns than training rows: singular scatters.
data: {sizes: [40, 40, 40], columns: 210, spread: 2, decimals: 3}
methods: [nca, gmml, kissme, lda, adapter, lfda, unlearned]
metrics: [accuracy, map_at_r]
method_definitions:
  nca: {extends: nca, params: {max_iter: 5}}
  adapter: {extends: adapter, params: {max_iter: 10}}
