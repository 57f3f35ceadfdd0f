# On a few columns its steps are too long to settle, and rounding decides where it ends.
data: {sizes: [20], times: 6, columns: 64, spread: 1.5}
methods: [adapter]
distance: cosine
preprocessing: [center]
metrics: [accuracy, map_at_r]
