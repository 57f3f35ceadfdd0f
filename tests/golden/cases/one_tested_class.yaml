data: {sizes: [60, 2]}
methods: [majority]
train_fraction: 0.9
