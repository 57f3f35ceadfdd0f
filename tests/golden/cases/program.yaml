data: {sizes: [50, 40, 30]}
methods: [program]
n_splits: 2
method_definitions:
  program: {rule: program.smk}
