data: {sizes: [30, 30, 30], columns: 210, spread: 2, decimals: 3}
protocol: standard
distance: cosine
methods: [gmml, kissme, lda, raw, unlearned]
metrics: [accuracy, map_at_r]
