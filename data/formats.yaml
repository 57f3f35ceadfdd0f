# What the readers of users' tables know of files. docs/your-data.md states the rules.

# Each is checked before the memory that it guards is taken.
limits:
  bytes: 500_000_000  # also once unpacked
  lines: 3_000_000  # blank ones included
  rows: 1_000_000
  features: 10_000  # in the file, and again after one-hot coding
  categories: 1_000
  classes: 1_000
  cells: 20_000_000
  coded cells: 250_000_000
  array cells: 250_000_000  # numbers that are stored as such need no parsing, and little memory
  array bytes: 2_500_000_000

# A binary format is told by its first bytes. The first of these regular expressions that matches decides.
starts:
  'PK\x03\x04.{26}[^\0]{1,200}?\.npy': npz
  'PK\x03\x04|\xd0\xcf\x11\xe0': excel
  'MATLAB \d\.\d MAT-file': mat
  '([\0-4]\0{3}.{8}[\0\1]\0{3}.\0{3}|\0\0[\3\4].{9}\0{3}[\0\1]\0{3}.)[A-Za-z]': mat  # version 4 has no mark
  'PAR1\x15': parquet

# The first bytes of files that are not read
refused:
  '\x1f\x9d': .Z
  '\x28\xb5\x2f\xfd': .zst
  '.{257}ustar(\0| +\0)': .tar
  '\x93NUMPY': .npy
  '\x80[\x02-\x05]': pickle

# A text format is told by the file's suffix, or else by one of its first lines. Any other text is CSV.
suffixes: {csv: csv, tsv: tsv, tab: tsv, arff: arff, keel: keel, libsvm: libsvm, svm: libsvm, svmlight: libsvm}
typical_lines:
  arff: '(?i)\s*@relation\s'
  libsvm: '\s*[-+.\d]+(\s+(\d+|qid):[-+.\deE]+)+\s*(#|$)'

# The binary formats, as messages name them
titles: {excel: Excel workbook, npz: NumPy archive, mat: MATLAB file, parquet: Parquet file}

# The options that only some formats use
used_by:
  sheet: [excel]
  separator: [csv, tsv]
  encoding: [csv, tsv, arff, keel, libsvm]
  features: [npz, mat]
  examples_in: [npz, mat]
  test_label: [npz, mat]
  test_features: [npz, mat]
