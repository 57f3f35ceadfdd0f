# Written by `make schema` from config/model.py.
$defs:
  Capacity:
    additionalProperties: false
    properties:
      dataset:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
      grid:
        items: {minimum: 0, type: number}
        minItems: 1
        type: array
      max_iter: {minimum: 1, type: integer}
      prototypes:
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
      repeats:
        anyOf:
        - {minimum: 2, type: integer}
        - {type: 'null'}
      size: {minimum: 4, type: integer}
    type: object
  Concentration:
    additionalProperties: false
    properties:
      dataset: {minLength: 1, type: string}
      repeats: {minimum: 2, type: integer}
      sizes:
        items: {minimum: 4, type: integer}
        minItems: 1
        type: array
    type: object
  DatasetDefinition:
    additionalProperties: false
    properties:
      categorical:
        items: {minLength: 1, type: string}
        type: array
      decimal: {minLength: 1, type: string}
      drop:
        items: {minLength: 1, type: string}
        type: array
      encoding: {minLength: 1, type: string}
      examples_in: {minLength: 1, type: string}
      extends: {minLength: 1, type: string}
      features: {minLength: 1, type: string}
      format: {minLength: 1, type: string}
      group: {minLength: 1, type: string}
      header: {type: boolean}
      keep:
        items: {minLength: 1, type: string}
        type: array
      label: {minLength: 1, type: string}
      missing:
        items: {minLength: 1, type: string}
        type: array
      notes:
        items: {minLength: 1, type: string}
        type: array
      openml: {minimum: 1, type: integer}
      path: {minLength: 1, type: string}
      preprocessing:
        items: {minLength: 1, type: string}
        type: array
      separator: {minLength: 1, type: string}
      sheet: {minLength: 1, type: string}
      split_column: {minLength: 1, type: string}
      test: {minLength: 1, type: string}
      test_features: {minLength: 1, type: string}
      test_label: {minLength: 1, type: string}
      title: {minLength: 1, type: string}
    type: object
  Diagnostics:
    additionalProperties: false
    properties:
      dataset: {minLength: 1, type: string}
      long_run: {minimum: 2, type: integer}
      methods:
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      radii:
        items: {minimum: 0, type: number}
        minItems: 1
        type: array
      repeats: {minimum: 2, type: integer}
      sizes:
        items: {minimum: 4, type: integer}
        minItems: 1
        type: array
    type: object
  Latex:
    additionalProperties: false
    properties:
      caption:
        anyOf:
        - {type: string}
        - {type: 'null'}
      footnotes: {type: boolean}
      label: {type: string}
      marks: {type: boolean}
    type: object
  Limits:
    additionalProperties: false
    properties:
      classes: {minimum: 1, type: integer}
      features: {minimum: 1, type: integer}
      rows: {minimum: 1, type: integer}
    type: object
  MethodDefinition:
    additionalProperties: false
    properties:
      estimator: {minLength: 1, type: string}
      extends: {minLength: 1, type: string}
      grid:
        anyOf:
        - additionalProperties:
            anyOf:
            - items: {}
              minItems: 1
              type: array
            - additionalProperties:
                maxItems: 2
                minItems: 2
                prefixItems:
                - {type: number}
                - {type: number}
                type: array
              propertyNames:
                enum: [log, uniform, integers]
              type: object
          type: object
        - items:
            additionalProperties:
              anyOf:
              - items: {}
                minItems: 1
                type: array
              - additionalProperties:
                  maxItems: 2
                  minItems: 2
                  prefixItems:
                  - {type: number}
                  - {type: number}
                  type: array
                propertyNames:
                  enum: [log, uniform, integers]
                type: object
            type: object
          minItems: 1
          type: array
      keeps:
        items: {minLength: 1, type: string}
        type: array
      latex_title: {minLength: 1, type: string}
      limits: {$ref: '#/$defs/Limits'}
      neighbors:
        anyOf:
        - {minimum: 1, type: integer}
        - items: {minimum: 1, type: integer}
          minItems: 1
          type: array
        - {const: tuned, type: string}
        - {type: 'null'}
      notes:
        items: {minLength: 1, type: string}
        type: array
      params: {additionalProperties: true, type: object}
      preprocessing:
        anyOf:
        - items: {minLength: 1, type: string}
          type: array
        - {type: 'null'}
      rule: {minLength: 1, type: string}
      sample:
        anyOf:
        - {minimum: 10, type: integer}
        - {type: 'null'}
      sources:
        items: {minLength: 1, type: string}
        type: array
      splits_per_job: {minimum: 1, type: integer}
      time_limit:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
      title: {minLength: 1, type: string}
    type: object
  Optimizers:
    additionalProperties: false
    properties:
      batch_size: {minimum: 1, type: integer}
      learning_rate: {exclusiveMinimum: 0, type: number}
      passes: {minimum: 1, type: integer}
      regularization: {exclusiveMinimum: 0, type: number}
      repeats:
        anyOf:
        - {minimum: 2, type: integer}
        - {type: 'null'}
      size: {minimum: 4, type: integer}
      steps: {minimum: 1, type: integer}
    type: object
  Overfitting:
    additionalProperties: false
    properties:
      datasets:
        items: {minLength: 1, type: string}
        type: array
      learning_rate: {exclusiveMinimum: 0, type: number}
      max_iter:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
      regularization: {minimum: 0, type: number}
      repeats:
        anyOf:
        - {minimum: 2, type: integer}
        - {type: 'null'}
      sizes:
        items: {minimum: 4, type: integer}
        minItems: 1
        type: array
    type: object
  Regularization:
    additionalProperties: false
    properties:
      dataset: {minLength: 1, type: string}
      grid:
        items: {minimum: 0, type: number}
        minItems: 1
        type: array
    type: object
  Smoothness:
    additionalProperties: false
    properties:
      points: {minimum: 2, type: integer}
    type: object
  Theory:
    additionalProperties: false
    properties:
      capacity: {$ref: '#/$defs/Capacity'}
      concentration: {$ref: '#/$defs/Concentration'}
      diagnostics: {$ref: '#/$defs/Diagnostics'}
      optimizers: {$ref: '#/$defs/Optimizers'}
      overfitting: {$ref: '#/$defs/Overfitting'}
      record_every: {minimum: 1, type: integer}
      regularization: {$ref: '#/$defs/Regularization'}
      smile: {additionalProperties: true, type: object}
      smoothness: {$ref: '#/$defs/Smoothness'}
    type: object
$schema: https://json-schema.org/draft/2020-12/schema
additionalProperties: false
properties:
  averages:
    additionalProperties:
      items: {minLength: 1, type: string}
      minItems: 1
      type: array
    type: object
  budget:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
  controls:
    anyOf:
    - items: {minLength: 1, type: string}
      type: array
    - {type: 'null'}
  cv_folds:
    anyOf:
    - {minimum: 2, type: integer}
    - {type: 'null'}
  dataset_definitions:
    additionalProperties: {$ref: '#/$defs/DatasetDefinition'}
    type: object
  datasets:
    items: {minLength: 1, type: string}
    minItems: 1
    type: array
  distance:
    enum: [euclidean, cosine]
    minLength: 1
    type: string
  focus: {minLength: 1, type: string}
  group_copies:
    anyOf:
    - {type: boolean}
    - {type: 'null'}
  label_noise: {exclusiveMaximum: 1, minimum: 0, type: number}
  latex: {$ref: '#/$defs/Latex'}
  method_definitions:
    additionalProperties: {$ref: '#/$defs/MethodDefinition'}
    type: object
  methods:
    items: {minLength: 1, type: string}
    minItems: 1
    type: array
  metrics:
    anyOf:
    - items: {minLength: 1, pattern: '^(accuracy|balanced_accuracy|macro_f1|roc_auc|average_precision|recall_at_1|r_precision|map_at_r|nmi|recall_at_[1-9][0-9]*)$',
        type: string}
      minItems: 1
      type: array
    - {type: 'null'}
  mirror:
    anyOf:
    - {type: string}
    - {type: 'null'}
  n_splits:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
  neighbors:
    anyOf:
    - {minimum: 1, type: integer}
    - items: {minimum: 1, type: integer}
      minItems: 1
      type: array
    - {const: tuned, type: string}
    - {type: 'null'}
  noise_features: {minimum: 0, type: integer}
  notice:
    anyOf:
    - {type: string}
    - {type: 'null'}
  output_dir: {minLength: 1, type: string}
  preprocessing:
    anyOf:
    - items: {minLength: 1, type: string}
      type: array
    - {type: 'null'}
  protocol:
    anyOf:
    - enum: [paper, standard]
      minLength: 1
      type: string
    - {type: 'null'}
  refit:
    items: {minLength: 1, type: string}
    type: array
  retry_failed: {type: boolean}
  reuse:
    anyOf:
    - items: {minLength: 1, type: string}
      type: array
    - {type: 'null'}
  seed: {minimum: 0, type: integer}
  splitting:
    enum: [random, folds, classes]
    minLength: 1
    type: string
  stop_on_failure: {type: boolean}
  stratify:
    anyOf:
    - {type: boolean}
    - {type: 'null'}
  sweep:
    additionalProperties:
      items: {}
      minItems: 1
      type: array
    type: object
  theory: {$ref: '#/$defs/Theory'}
  train_fraction:
    anyOf:
    - {exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
    - {type: 'null'}
  train_rows:
    anyOf:
    - {minimum: 2, type: integer}
    - {type: 'null'}
  tuning_metric:
    anyOf:
    - {minLength: 1, pattern: '^(accuracy|balanced_accuracy|macro_f1|roc_auc|average_precision|recall_at_1|r_precision|map_at_r|nmi|recall_at_[1-9][0-9]*)$',
      type: string}
    - {type: 'null'}
type: object
