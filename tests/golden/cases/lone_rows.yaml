# A class of one row: `stratify` has no room for it on both sides, and its fold leaves one class to learn from.
data: {sizes: [20, 1]}
methods: [knn, gmml]
stratify: true
