protocol: standard
n_splits: 5
train_fraction: 0.6
cv_folds: 3
seed: 0
stratify: true
preprocessing: [standardize, unit_scale]
splitting: random
distance: euclidean
label_noise: 0
noise_features: 0
group_copies: true
train_rows: 1000
datasets: [australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, ringnorm, twonorm, iris, wine,
  glass, libras, balance, vehicle, vowel, segment, optdigits, satimage, pendigits, letter, abalone, alzheimer, anneal, bands,
  bank, banknote, blood, car, caravan, cars, cells, churn, cmc, crabs, credit_scoring, dmft, dresses, ecoli, flavia, halloffame,
  hpc, ionosphere, kc1, kr_vs_kp, lawsuit, leaf, lending_club, mammographic, mfeat_zernike, new_thyroid, olive, pc3, penguins,
  plant_texture, qsar_biodeg, robot_failure, saheart, schizo, seeds, sick, spambase, spectf, splice, steroid, theorem, tic_tac_toe,
  vertebral, wholesale, wilt, wine_quality, yeast]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile, smile_softmax, rfm, lda, kissme, lfda]
controls: [majority, knn, logistic, svm, kernel_ridge, forest, boosting]
neighbors: null
budget: null
tuning_metric: accuracy
metrics: [accuracy, balanced_accuracy, roc_auc]
focus: knn
averages:
  New 51: [abalone, alzheimer, anneal, bands, bank, banknote, blood, car, caravan, cars, cells, churn, cmc, crabs, credit_scoring,
    dmft, dresses, ecoli, flavia, halloffame, hpc, ionosphere, kc1, kr_vs_kp, lawsuit, leaf, lending_club, mammographic, mfeat_zernike,
    new_thyroid, olive, pc3, penguins, plant_texture, qsar_biodeg, robot_failure, saheart, schizo, seeds, sick, spambase,
    spectf, splice, steroid, theorem, tic_tac_toe, vertebral, wholesale, wilt, wine_quality, yeast]
latex: {caption: null, label: 'tab:table1', footnotes: true, marks: false}
notice: null
reuse: []
output_dir: results/suite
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
    datasets: [german, heart, australian]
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
