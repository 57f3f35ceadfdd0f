# The built-in datasets.
#   values     pins the dataset: a hash of its parsed values, so other line ends or a compressed copy do as well
#   sha256     of the publisher's file, not of an archive around it
#   addresses  the publisher's, then public copies at fixed commits
#   layout     blanks separate cells unless it names a separator, and the label is last
#   rows       after those with a missing value are left out

australian:
  title: Australian
  credit: UCI Machine Learning Repository, doi:10.24432/C59012, CC BY 4.0
  file: australian.dat
  sha256: 3abe5af151afa50b999a9ba21cbc884e80d80a4050b716cf88b34a2e6ecb731c
  values: 24ad3f43b7d3fdc3a9a37054fe8d35f2741533c7482f138abf4684095765795e
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/australian/australian.dat
    - https://archive.ics.uci.edu/static/public/143/statlog+australian+credit+approval.zip
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/australian.dat
    - https://raw.githubusercontent.com/Leo222004/australian-credit-approval-rf/6e06ffcf6e4b471854106706ca1240c0ced83f86/australian.dat
  layout: {}
  rows: 690

cancer:
  title: Cancer
  credit: UCI Machine Learning Repository, doi:10.24432/C5HP4Z, CC BY 4.0
  file: breast-cancer-wisconsin.data
  sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
  values: b2d8ea295012682e31eb0054d792f4bf118d8c98248df1871720a8977262b4aa
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/breast-cancer-wisconsin.data
    - https://archive.ics.uci.edu/static/public/15/breast+cancer+wisconsin+original.zip
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/breast-cancer-wisconsin.data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/breast-cancer-wisconsin.data
  layout: {separator: ",", leading_columns: 1}  # an id
  rows: 683

climate:
  title: Climate
  credit: UCI Machine Learning Repository, doi:10.24432/C5HG71, CC BY 4.0
  file: pop_failures.dat
  sha256: 8a892cbb056072e84749aed7409d6f17c7b4a1c899fc98ce52dc2af8b727ff9c
  values: 161fd9d8ea84364f15b3124a028876f3a90da0431a3c5cbfdf9602a40815646a
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/00252/pop_failures.dat
    - https://archive.ics.uci.edu/static/public/252/climate+model+simulation+crashes.zip
    - https://raw.githubusercontent.com/faddyai/Climate-model-simulation-crash-analysis/c79a1ba4220ce0c716f2c10a4cc4e1a8fd068dcd/pop_failures.dat
    - https://raw.githubusercontent.com/addmao/Climate_Model/b2926792818a4ea7cf45adac10dcd726c1569270/pop_failures.dat
  layout: {header: true, leading_columns: 2}  # Study and Run
  rows: 540

credit:
  title: Credit
  credit: UCI Machine Learning Repository, doi:10.24432/C5FS30, CC BY 4.0
  file: crx.data
  sha256: fff49bc186cbddb3ace7371d40d9fbbb3af4f126019c13ff3f562249b1454f4d
  values: 4f6144a015afade9665d007fe763141dc573d83511e58b543a9c82a53b6f26de
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/credit-screening/crx.data
    - https://archive.ics.uci.edu/static/public/27/credit+approval.zip
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/crx.data
    - https://raw.githubusercontent.com/liiniix/Clustering/01679cd3e0bd0dbbad255089d8f31936f084e556/crx.data
  layout: {separator: ","}
  rows: 653

german:
  title: German
  credit: UCI Machine Learning Repository, doi:10.24432/C5NC77, CC BY 4.0
  file: german.data-numeric
  sha256: 2752b044394958ab6dd193a0b56ca0f0b3a2d8bc7cb8c008e35a5e84bbec02f8
  values: 6ed6828f9db154586862210123e33bb134b3c359f7b1eb11549016a03c750f4a
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/german/german.data-numeric
    - https://archive.ics.uci.edu/static/public/144/statlog+german+credit+data.zip
    - https://raw.githubusercontent.com/KevinChittilapilly/Fairness-Research/586a031c8777efe33042cb60c3b84595e8964c7d/german.data-numeric.txt
    - https://raw.githubusercontent.com/lfvvercosa/base_german/79e3c5d7dbed57ca5b2b92cba72c1d9350c6370a/german.data-numeric
  layout: {}
  rows: 1000

haberman:
  title: Haberman
  credit: UCI Machine Learning Repository, doi:10.24432/C5XK51, CC BY 4.0
  file: haberman.data
  sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
  values: f8b567c0b5cd7c75ddb0b790a80edfe7f1b951689bc52a2d8b04f4151ad3c9ce
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
    - https://archive.ics.uci.edu/static/public/43/haberman+s+survival.zip
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/haberman.csv
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/haberman.data
  layout: {separator: ","}
  rows: 306

heart:
  title: Heart
  credit: UCI Machine Learning Repository, doi:10.24432/C57303, CC BY 4.0
  file: heart.dat
  sha256: f5f3b4204c285bafadd85cb735f38b47689f2be7047feb172dcbeab648110bf9
  values: 2e58217997248f1405e2d4870ee50191666a3151c24e70260bf0147b4dac78b5
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/heart/heart.dat
    - https://archive.ics.uci.edu/static/public/145/statlog+heart.zip
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/heart.dat
    - https://raw.githubusercontent.com/mdietrichstein/xai-statlog-heart/43d3b7245b0b6f760ba8932bdcc2a74ff6d55f28/data/raw/heart.dat
  layout: {}
  rows: 270

ilpd:
  title: ILPD
  credit: UCI Machine Learning Repository, doi:10.24432/C5D02C, CC BY 4.0
  file: Indian Liver Patient Dataset (ILPD).csv
  sha256: 84feac16488de5cf89bd22bd802c77f25841fe93e9ddd32355683e94d46c3425
  values: e63d8547e409f792a4b0dcc8262e5b52eef249e2a106ceca9a971df02f56afbe
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/00225/Indian%20Liver%20Patient%20Dataset%20(ILPD).csv
    - https://archive.ics.uci.edu/static/public/225/ilpd+indian+liver+patient+dataset.zip
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/Indian%20Liver%20Patient%20Dataset%20%28ILPD%29.csv
    - https://raw.githubusercontent.com/ThachNgocTran/PredictLiverPatientWithRandomForestAndLogisticRegression/51977dab7fdeb00a6865f38f62301f30a796cfd0/Indian%20Liver%20Patient%20Dataset%20%28ILPD%29.csv
  layout: {separator: ","}
  rows: 579

liver:
  title: Liver
  credit: UCI Machine Learning Repository, doi:10.24432/C54G67, CC BY 4.0
  file: bupa.data
  sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
  values: 57b4ba3d916452ffee880fd3a7f09c67e4f4fb36ae17309a3d2468d5f715c26c
  addresses:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/liver-disorders/bupa.data
    - https://archive.ics.uci.edu/static/public/60/liver+disorders.zip
    - https://raw.githubusercontent.com/StarlangSoftware/Classification/03424e3fb30a293ba3526966aaf27233dadb8fb7/datasets/bupa.data
    - https://raw.githubusercontent.com/mrtrunghieu1/Code-Training/27a3622effd0ed530211dd8919a8ec7396b7ba02/data/bupa.dat
  layout: {separator: ","}
  rows: 345
  notes:
    - The usual label, which the paper seems to use too, is a train/test selector and not a diagnosis.

pima:
  title: Pima
  credit: Smith et al. (1988), OpenML dataset 37
  file: diabetes.arff
  sha256: 4eddd5b2b64679e8888348e306520a393d6a28e1ddc9643cfb76fc5d912d6d40
  values: 1ebaeec547338e9c29d63feac7c60919549370505843c47a632aca04b3c234fe
  addresses:
    - https://openml.org/data/v1/download/37/diabetes.arff
    - https://www.openml.org/data/download/37/dataset_37_diabetes.arff
    - https://raw.githubusercontent.com/datasets/openml-datasets/33fdb1a80bb44d92180fba7af46ef0622d54e52b/data/diabetes/diabetes.arff
    - https://raw.githubusercontent.com/tertiarycourses/Weka/022dececa666b1d98a8042459da0a0bee2aebcfe/Weka%20datasets/diabetes.arff
  layout: {separator: ","}
  rows: 768

ringnorm:
  title: Ringnorm
  credit: Breiman (1996), from Delve, which states no licence
  file: Dataset.data.gz
  sha256: 97116fd466ab1000b5bd4e6338e841a2bd953bebe37883bb898696542222bc7c
  values: e932e74b27fe6213b133b9dd72c7920f8ee53ac990fca52682768836743bfadb
  addresses:
    - https://www.cs.toronto.edu/pub/neuron/delve/data/tarfiles/ringnorm.tar.gz
    - https://ftp.cs.toronto.edu/pub/neuron/delve/data/tarfiles/ringnorm.tar.gz
    - https://raw.githubusercontent.com/ProfZHUWB/PDOC-V/ba2d0f6f9f53dd9e98626b0f53e14e64327b8449/data/ringnorm/ringnorm.tar.gz
    - https://raw.githubusercontent.com/theogf/BayesianSVM/d1629faa237ec65c5f8bf648157193e2db99d990/data/ringnorm.data
  layout: {}
  rows: 7400

twonorm:
  title: Twonorm
  credit: Breiman (1996), from Delve, which states no licence
  file: Dataset.data.gz
  sha256: 46f27f76e4c8d21c3f8262c6c41a39291d89df2e37a68f21e12222b2a80a18be
  values: f30acb9fc2295f5cd63f593656a2881abd03f2a064c065be6b8e5834046ecdd2
  addresses:
    - https://www.cs.toronto.edu/pub/neuron/delve/data/tarfiles/twonorm.tar.gz
    - https://ftp.cs.toronto.edu/pub/neuron/delve/data/tarfiles/twonorm.tar.gz
    - https://raw.githubusercontent.com/ProfZHUWB/PDOC-V/ba2d0f6f9f53dd9e98626b0f53e14e64327b8449/data/twonorm/twonorm.tar.gz
    - https://raw.githubusercontent.com/theogf/BayesianSVM/d1629faa237ec65c5f8bf648157193e2db99d990/data/twonorm.data
  layout: {}
  rows: 7400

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
