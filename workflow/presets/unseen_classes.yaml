# Retrieval by cosine distance on eleven wide datasets, among classes that training never saw.
# It needs the extra `embeddings`; see docs/embeddings.md.
protocol: standard
datasets: [banking77, clinc150, isolet, orl, coil20, hwu64, trec50, tweet89, googlenews_t, usps, plant_texture]
methods: [adapter, kissme, lda, gmml, nca, lmnn, smile_softmax]
controls: [raw, unlearned]
splitting: classes
distance: cosine
metrics: [map_at_r, r_precision, recall_at_1, nmi]
focus: adapter
averages:  # no method or search space was designed on these
  New six: [hwu64, trec50, tweet89, googlenews_t, usps, plant_texture]
# These two save time.
n_splits: 2
train_rows: 2000
output_dir: results/unseen_classes
