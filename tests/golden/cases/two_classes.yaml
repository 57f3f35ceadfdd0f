# Every built-in method, as the paper's table runs it.
data: {sizes: [70, 50], columns: 4}
methods: all
without: [itml_stock, lmnn_stock, lfda_stock, adapter]  # which have cases of their own
metrics: [accuracy, macro_f1, roc_auc, average_precision, map_at_r]
