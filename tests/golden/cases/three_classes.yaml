data: {sizes: [45, 35, 30], columns: 5}
methods: all
without: [smile_softmax, scml, itml, itml_stock, lmnn_stock, lfda_stock, adapter]  # slow or unsteady here, and in other cases
metrics: [accuracy, macro_f1, roc_auc, average_precision, map_at_r]
seed: 1
