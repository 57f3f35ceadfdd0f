data: {sizes: [45, 35, 30], columns: 5}
methods: all
without: [itml_stock, lmnn_stock, lfda_stock, adapter]  # which have cases of their own
metrics: [accuracy, macro_f1, roc_auc, average_precision, map_at_r]
seed: 1
