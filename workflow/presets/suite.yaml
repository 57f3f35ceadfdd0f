# Does learning a metric help? Fifteen methods and seven controls on 75 datasets, all tuned on equal terms.
# It takes hours. `reuse: published` takes the published results instead; see docs/results.md.
protocol: standard
datasets: [
  australian, cancer, climate, credit, german, haberman, heart, ilpd, liver, pima, ringnorm, twonorm,
  iris, wine, glass, libras, balance, vehicle, vowel, segment, optdigits, satimage, pendigits, letter,
  abalone, alzheimer, anneal, bands, bank, banknote, blood, car, caravan, cars, cells, churn, cmc, crabs,
  credit_scoring, dmft, dresses, ecoli, flavia, halloffame, hpc, ionosphere, kc1, kr_vs_kp, lawsuit, leaf,
  lending_club, mammographic, mfeat_zernike, new_thyroid, olive, pc3, penguins, plant_texture, qsar_biodeg,
  robot_failure, saheart, schizo, seeds, sick, spambase, spectf, splice, steroid, theorem, tic_tac_toe, vertebral,
  wholesale, wilt, wine_quality, yeast,
]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile, smile_softmax, rfm, lda, kissme, lfda]
controls: [majority, knn, logistic, svm, kernel_ridge, forest, boosting]
train_rows: 1000  # chosen by time alone
focus: knn
averages:  # no method or search space was designed on these
  New 51: [
    abalone, alzheimer, anneal, bands, bank, banknote, blood, car, caravan, cars, cells, churn, cmc, crabs,
    credit_scoring, dmft, dresses, ecoli, flavia, halloffame, hpc, ionosphere, kc1, kr_vs_kp, lawsuit, leaf,
    lending_club, mammographic, mfeat_zernike, new_thyroid, olive, pc3, penguins, plant_texture, qsar_biodeg,
    robot_failure, saheart, schizo, seeds, sick, spambase, spectf, splice, steroid, theorem, tic_tac_toe, vertebral,
    wholesale, wilt, wine_quality, yeast,
  ]
output_dir: results/suite
