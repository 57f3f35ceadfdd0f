# metric-learn takes its local scales from `np.partition`, whose order depends on the processor.
data: {sizes: [200, 150, 150], columns: 3, messy: true}
methods: [lfda_stock]
tolerance: 0.05
metrics: [accuracy, map_at_r]
preprocessing: [standardize, unit_scale]
