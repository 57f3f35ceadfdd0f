# Twelve datasets with 3 to 26 classes: the paper's methods, and two forms of SMILE for many classes.
protocol: standard
datasets: [iris, wine, glass, libras, balance, vehicle, vowel, segment, optdigits, satimage, pendigits, letter]
methods: [nca, lmnn, itml, r2lml, rvml, gmml, dmlmj, dmpl, snc, smile, smile_multiclass, smile_softmax]
focus: smile_softmax
output_dir: results/multiclass
