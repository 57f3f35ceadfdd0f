data: {sizes: [8], times: 20, columns: 8, spread: 0.5}
methods: [unlearned, kissme, gmml, logistic, program]
splitting: classes
distance: cosine
preprocessing: [center]
metrics: [map_at_r, r_precision, recall_at_1, recall_at_4, recall_at_20, nmi]
n_splits: 2
method_definitions:
  program: {rule: program.smk}
