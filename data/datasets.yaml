# The built-in datasets. `sha256` is that of the data file, not of an archive around it.
# `layout` says how to parse it: blanks separate cells unless it names a separator, and the label is last.
# `expect` is the shape after rows with gaps are dropped, and the class sizes in the order of the raw labels.

australian:
  title: Australian
  credit: UCI Machine Learning Repository, doi:10.24432/C59012, CC BY 4.0
  file: australian.dat
  sha256: 3abe5af151afa50b999a9ba21cbc884e80d80a4050b716cf88b34a2e6ecb731c
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/australian/australian.dat
    - https://archive.ics.uci.edu/static/public/143/statlog+australian+credit+approval.zip
  layout: {}
  expect: {shape: [690, 14], classes: [383, 307]}

cancer:
  title: Cancer
  credit: UCI Machine Learning Repository, doi:10.24432/C5HP4Z, CC BY 4.0
  file: breast-cancer-wisconsin.data
  sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/breast-cancer-wisconsin.data
    - https://archive.ics.uci.edu/static/public/15/breast+cancer+wisconsin+original.zip
  layout: {separator: ",", leading_columns: 1}  # an id
  expect: {shape: [683, 9], classes: [444, 239]}

climate:
  title: Climate
  credit: UCI Machine Learning Repository, doi:10.24432/C5HG71, CC BY 4.0
  file: pop_failures.dat
  sha256: 8a892cbb056072e84749aed7409d6f17c7b4a1c899fc98ce52dc2af8b727ff9c
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/00252/pop_failures.dat
    - https://archive.ics.uci.edu/static/public/252/climate+model+simulation+crashes.zip
  layout: {header: true, leading_columns: 2}  # Study and Run
  expect: {shape: [540, 18], classes: [46, 494]}

credit:
  title: Credit
  credit: UCI Machine Learning Repository, doi:10.24432/C5FS30, CC BY 4.0
  file: crx.data
  sha256: fff49bc186cbddb3ace7371d40d9fbbb3af4f126019c13ff3f562249b1454f4d
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/credit-screening/crx.data
    - https://archive.ics.uci.edu/static/public/27/credit+approval.zip
  layout: {separator: ","}
  expect: {shape: [653, 15], classes: [296, 357]}

german:
  title: German
  credit: UCI Machine Learning Repository, doi:10.24432/C5NC77, CC BY 4.0
  file: german.data-numeric
  sha256: 2752b044394958ab6dd193a0b56ca0f0b3a2d8bc7cb8c008e35a5e84bbec02f8
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/german/german.data-numeric
    - https://archive.ics.uci.edu/static/public/144/statlog+german+credit+data.zip
  layout: {}
  expect: {shape: [1000, 24], classes: [700, 300]}

haberman:
  title: Haberman
  credit: UCI Machine Learning Repository, doi:10.24432/C5XK51, CC BY 4.0
  file: haberman.data
  sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
    - https://archive.ics.uci.edu/static/public/43/haberman+s+survival.zip
  layout: {separator: ","}
  expect: {shape: [306, 3], classes: [225, 81]}

heart:
  title: Heart
  credit: UCI Machine Learning Repository, doi:10.24432/C57303, CC BY 4.0
  file: heart.dat
  sha256: f5f3b4204c285bafadd85cb735f38b47689f2be7047feb172dcbeab648110bf9
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/heart/heart.dat
    - https://archive.ics.uci.edu/static/public/145/statlog+heart.zip
  layout: {}
  expect: {shape: [270, 13], classes: [150, 120]}

ilpd:
  title: ILPD
  credit: UCI Machine Learning Repository, doi:10.24432/C5D02C, CC BY 4.0
  file: Indian Liver Patient Dataset (ILPD).csv
  sha256: 84feac16488de5cf89bd22bd802c77f25841fe93e9ddd32355683e94d46c3425
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/00225/Indian%20Liver%20Patient%20Dataset%20(ILPD).csv
    - https://archive.ics.uci.edu/static/public/225/ilpd+indian+liver+patient+dataset.zip
  layout: {separator: ","}
  expect: {shape: [579, 10], classes: [414, 165]}

liver:
  title: Liver
  credit: UCI Machine Learning Repository, doi:10.24432/C54G67, CC BY 4.0
  file: bupa.data
  sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/liver-disorders/bupa.data
    - https://archive.ics.uci.edu/static/public/60/liver+disorders.zip
  layout: {separator: ","}
  expect: {shape: [345, 6], classes: [145, 200]}
  notes:
    - The usual label, which the paper seems to use too, is a train/test selector and not a diagnosis.

pima:
  title: Pima
  credit: Smith et al. (1988), OpenML dataset 37
  file: diabetes.arff
  sha256: 4eddd5b2b64679e8888348e306520a393d6a28e1ddc9643cfb76fc5d912d6d40
  addresses:
    - https://openml.org/data/v1/download/37/diabetes.arff
    - https://www.openml.org/data/download/37/dataset_37_diabetes.arff
  layout: {arff: true}
  expect: {shape: [768, 8], classes: [500, 268]}

ringnorm:
  title: Ringnorm
  credit: Breiman (1996), from Delve, which states no licence
  file: Dataset.data.gz
  sha256: 97116fd466ab1000b5bd4e6338e841a2bd953bebe37883bb898696542222bc7c
  addresses:
    - https://www.cs.toronto.edu/pub/neuron/delve/data/tarfiles/ringnorm.tar.gz
    - https://ftp.cs.toronto.edu/pub/neuron/delve/data/tarfiles/ringnorm.tar.gz
  layout: {}
  expect: {shape: [7400, 20], classes: [3664, 3736]}

twonorm:
  title: Twonorm
  credit: Breiman (1996), from Delve, which states no licence
  file: Dataset.data.gz
  sha256: 46f27f76e4c8d21c3f8262c6c41a39291d89df2e37a68f21e12222b2a80a18be
  addresses:
    - https://www.cs.toronto.edu/pub/neuron/delve/data/tarfiles/twonorm.tar.gz
    - https://ftp.cs.toronto.edu/pub/neuron/delve/data/tarfiles/twonorm.tar.gz
  layout: {}
  expect: {shape: [7400, 20], classes: [3703, 3697]}

# For the demo: no download, and not the paper's data.
sklearn_wdbc:
  title: WDBC (scikit-learn)
  credit: Wolberg, Mangasarian, Street and Street, Wisconsin diagnostic breast cancer, as bundled with scikit-learn
  generator: wdbc
  notes: [Bundled with scikit-learn; not the paper's Cancer dataset.]

simulated_twonorm:
  title: Simulated twonorm
  credit: Drawn from the definition of Breiman (1996)
  generator: twonorm
  notes: [600 rows drawn from its definition; not the paper's dataset.]

simulated_ringnorm:
  title: Simulated ringnorm
  credit: Drawn from the definition of Breiman (1996)
  generator: ringnorm
  notes: [600 rows drawn from its definition; not the paper's dataset.]
