protocol: paper
metrics: [map_at_r, r_precision, recall_at_1, nmi]
n_splits: 3
train_fraction: 0.5
cv_folds: 2
seed: 0
stratify: false
preprocessing: [center, unit_scale]
splitting: classes
distance: cosine
label_noise: 0
noise_features: 0
datasets: [banking77, clinc150, isolet, orl, coil20]
methods: [adapter, kissme, lda, gmml, nca, lmnn, smile_softmax]
controls: [unlearned]
neighbors: null
tuning_metric: map_at_r
focus: adapter
latex: {caption: null, label: 'tab:table1', footnotes: true, marks: false}
notice: null
reuse: []
output_dir: results/unseen_classes
method_definitions:
  nca:
    extends: nca
    grid:
      max_iter: [1, 3, 10, 30]
    sample: 3000
    limits: {features: 1024}
    notes: [It stops after at most 30 iterations.]
  lmnn:
    extends: lmnn
    grid:
      max_iter: [1, 3, 10, 30]
    sample: 3000
    limits: {features: 1024}
    notes: [It stops after at most 30 iterations.]
  smile_softmax:
    extends: smile_softmax
    params: {n_prototypes: 2}
    grid:
      max_iter: [1, 3, 10, 30]
    sample: 3000
    limits: {features: 1024}
    notes: [It stops after at most 30 iterations., It has two prototypes to a class.]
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
