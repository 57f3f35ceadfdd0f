# Every built-in method, as the paper's table runs it.
data: {sizes: [70, 50], columns: 4}
methods: all
without: [smile_softmax, itml_stock, lmnn_stock, lfda_stock, adapter]  # slow or unsteady here, and in other cases
metrics: [accuracy, macro_f1, roc_auc, average_precision, map_at_r]
