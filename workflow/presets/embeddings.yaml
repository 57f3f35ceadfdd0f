# Retrieval by cosine distance on five wide datasets, among classes that training has seen.
# It needs the extra `embeddings`; see docs/embeddings.md.
protocol: paper
datasets: [banking77, clinc150, isolet, orl, coil20]
methods: [adapter, kissme, lda, gmml, nca, lmnn, smile_softmax]
controls: [unlearned]
n_splits: 3
train_fraction: 0.5
cv_folds: 2  # ORL trains on five rows of a class, and a held-out fold needs two
stratify: true
preprocessing: [center, unit_scale]
distance: cosine
neighbors: 1
metrics: [map_at_r, r_precision, recall_at_1, nmi]
tuning_metric: map_at_r
focus: adapter
method_definitions:
  # Stopping early is what regularises these three, so their iterations are tuned. The samples save time.
  nca: {extends: nca, grid: {max_iter: [1, 3, 10, 30]}, sample: 3000, limits: &wide {features: 1024}, notes: [&cap It stops after at most 30 iterations.]}
  lmnn: {extends: lmnn, grid: {max_iter: [1, 3, 10, 30]}, sample: 3000, limits: *wide, notes: [*cap]}
  smile_softmax: {extends: smile_softmax, params: {n_prototypes: 2}, grid: {max_iter: [1, 3, 10, 30]}, sample: 3000, limits: *wide, notes: [*cap, It has two prototypes to a class.]}
output_dir: results/embeddings
