data: {sizes: [50, 40, 30], given_split: true}
methods: [knn1, gmml]
