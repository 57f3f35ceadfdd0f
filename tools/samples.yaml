# What `make certify` fits with both versions of the code. Each is a config over the defaults, or over a preset.
- name: the paper's table
  target: tabulate
  config: {datasets: [heart], n_splits: 1}

- name: the fair run
  target: tabulate
  preset: fair
  config: {datasets: [liver], n_splits: 1}

- name: the multi-class run
  target: tabulate
  preset: multiclass
  config: {datasets: [glass], n_splits: 1}

- name: the run on embeddings, with noise to make the rows wide
  target: tabulate
  preset: embeddings
  config: {datasets: [glass], n_splits: 1, noise_features: 150}

- name: the run on unseen classes
  target: tabulate
  preset: unseen_classes
  config: {datasets: [vowel], n_splits: 1}

- name: a dataset that is large enough for samples
  target: tabulate
  preset: multiclass
  config: {datasets: [segment], methods: [r2lml, nca, lmnn], controls: [], n_splits: 1, method_definitions: {lmnn: {sample: 200}}}

- name: the other methods, tuned and scored by retrieval
  target: tabulate
  config:
    datasets: [wine]
    methods: [itml_fast, itml_stock, itml_legacy, rvml_linear, protonn, lmnn_stock, nca_stock, lfda, lfda_corrected, mlkr, mmc, lsml, rca, scml, covariance, gmml]
    controls: []
    n_splits: 1
    cv_folds: 2
    metrics: [map_at_r]
    tuning_metric: map_at_r

- name: a user's table, with a program and the other ways to split, preprocess and tune
  target: tabulate
  config:
    datasets: [plants, grouped]
    methods: [gmml, logistic, centroid]
    controls: [knn5]
    n_splits: 2
    cv_folds: 3
    seed: 1
    tuning_metric: macro_f1
    method_definitions:
      logistic: {extends: logistic, grid: {C: [0.1, 10]}}
      centroid: {rule: examples/baselines/centroid.smk}
    dataset_definitions:
      plants: {path: examples/plants.csv, label: species, drop: [id], preprocessing: [minmax, pca_3, unit_scale]}
      grouped: {path: examples/plants.csv, label: species, group: id}

- name: the theory experiments
  target: theory
  preset: smoke
  config: {}
