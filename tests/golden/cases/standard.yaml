# Every built-in method with its search space.
data: {sizes: [35, 30, 25], columns: 4}
protocol: standard
methods: all
without: [smile_softmax, scml, mmc, lsml, itml_stock, lmnn_stock, lfda_stock, adapter]  # slow or unsteady here, and in other cases
budget: 3
metrics: [accuracy, map_at_r]
