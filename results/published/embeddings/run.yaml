protocol: standard
n_splits: 2
train_fraction: 0.6
cv_folds: 3
seed: 0
stratify: true
preprocessing: [center, unit_scale]
splitting: random
distance: cosine
label_noise: 0
noise_features: 0
group_copies: true
train_rows: 2000
datasets: [banking77, clinc150, isolet, orl, coil20, hwu64, trec50, tweet89, googlenews_t, usps, plant_texture]
methods: [adapter, kissme, lda, gmml, nca, lmnn, smile_softmax]
controls: [raw, unlearned]
neighbors: null
budget: null
tuning_metric: map_at_r
metrics: [map_at_r, r_precision, recall_at_1, nmi]
focus: adapter
averages:
  New six: [hwu64, trec50, tweet89, googlenews_t, usps, plant_texture]
latex: {caption: null, label: 'tab:table1', footnotes: true, marks: false}
notice: null
reuse: []
output_dir: results/embeddings
method_definitions: {}
dataset_definitions: {}
theory:
  smile: {}
  record_every: 50
  concentration:
    dataset: german
    sizes: [100, 200, 300, 400, 500]
    repeats: 100
  regularization:
    dataset: heart
    grid: [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5]
  diagnostics:
    dataset: german
    methods: [smile, nca, knn1, knn5, logistic, majority]
    sizes: [50, 100, 200, 400]
    repeats: 30
    radii: [0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
    long_run: 10
  overfitting:
    datasets: [german, heart, banking77]
    sizes: [30, 60, 120]
    repeats: 30
    regularization: 0
    learning_rate: 0.1
    max_iter: null
  smoothness: {points: 41}
  optimizers: {size: 200, regularization: 0.01, learning_rate: 0.5, batch_size: 16, passes: 2000, steps: 500, repeats: 30}
  capacity:
    dataset: german
    size: 120
    repeats: 30
    max_iter: 1000
    prototypes: [1, 2, 4, 8]
    grid: [0, 0.01, 0.03, 0.1]
