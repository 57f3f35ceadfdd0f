# The defaults of `smilebench compare`, between the paper's and the user's own config.yaml.
method_definitions:
  itml: {extends: itml_fast, title: ITML, sample: 5000}
  # Their time grows as the square of the rows, or faster.
  nca: {extends: nca, sample: 5000, limits: {rows: 200000}}
  lmnn: {extends: lmnn, sample: 5000, limits: {rows: 200000}}
  rvml: {extends: rvml, sample: 5000, limits: {rows: 200000}}
  dmlmj: {extends: dmlmj, sample: 5000, limits: {rows: 200000}}
  snc: {extends: snc, sample: 5000, limits: {rows: 200000}}
  svm: {extends: svm, sample: 10000, limits: {rows: 200000}}
