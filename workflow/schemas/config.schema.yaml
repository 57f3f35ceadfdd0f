$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of a run. docs/configuration.md gives their meaning.
type: object
additionalProperties: false
properties:
  datasets: {$ref: "#/$defs/names", minItems: 1}
  methods: {$ref: "#/$defs/names", minItems: 1}
  controls: {$ref: "#/$defs/names"}
  n_splits: {$ref: "#/$defs/count"}
  train_fraction: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  cv_folds: {type: integer, minimum: 2}
  seed: {type: integer, minimum: 0}
  stratify: {type: boolean}
  preprocessing: {$ref: "#/$defs/steps"}
  neighbors: {$ref: "#/$defs/neighbors"}
  metrics: {type: array, minItems: 1, items: {$ref: "#/$defs/metric"}}
  tuning_metric: {$ref: "#/$defs/metric"}
  focus: {$ref: "#/$defs/text"}
  latex:
    type: object
    additionalProperties: false
    properties:
      caption: {type: [string, "null"]}
      label: {type: string, pattern: "^[A-Za-z0-9:_./+-]+$"}
      footnotes: {type: boolean}
      marks: {type: boolean}
  notice: {type: [string, "null"]}
  reuse: {type: [string, array, "null"], minLength: 1, items: {$ref: "#/$defs/text"}}
  refit: {$ref: "#/$defs/names"}
  output_dir: {$ref: "#/$defs/text"}
  mirror: {type: [string, "null"]}
  retry_failed: {type: boolean}
  stop_on_failure: {type: boolean}
  method_definitions: {type: object, additionalProperties: {$ref: "#/$defs/method"}}
  dataset_definitions: {type: object, additionalProperties: {$ref: "#/$defs/dataset"}}
  sweep:
    type: object
    properties:
      train_fraction: {$ref: "#/$defs/values", items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}}
      seed: {$ref: "#/$defs/values", items: {type: integer, minimum: 0}}
    additionalProperties: {$ref: "#/$defs/values"}
    allOf:
      - patternProperties: {'\.neighbors$': {items: {$ref: "#/$defs/count"}}}
  theory:
    type: object
    additionalProperties: false
    properties:
      smile: {type: object}
      record_every: {$ref: "#/$defs/count"}
      concentration:
        type: object
        additionalProperties: false
        properties:
          dataset: {$ref: "#/$defs/text"}
          sizes: {$ref: "#/$defs/sizes"}
          repeats: {type: integer, minimum: 2}
      regularization:
        type: object
        additionalProperties: false
        properties:
          dataset: {$ref: "#/$defs/text"}
          grid: {type: array, minItems: 1, items: {type: number, minimum: 0}}
      diagnostics:
        type: object
        additionalProperties: false
        properties:
          dataset: {$ref: "#/$defs/text"}
          methods: {$ref: "#/$defs/names", minItems: 1}
          sizes: {$ref: "#/$defs/sizes"}
          repeats: {type: integer, minimum: 2}
          radii: {type: array, minItems: 1, items: {type: number, minimum: 0}}
          long_run: {type: integer, minimum: 2}
      overfitting:
        type: object
        additionalProperties: false
        properties:
          datasets: {$ref: "#/$defs/names"}
          sizes: {$ref: "#/$defs/sizes"}
          repeats: {type: [integer, "null"], minimum: 2}
          regularization: {type: number, minimum: 0}
          learning_rate: {type: number, exclusiveMinimum: 0}
          max_iter: {type: [integer, "null"], minimum: 1}
      smoothness:
        type: object
        additionalProperties: false
        properties:
          points: {type: integer, minimum: 2}
      optimizers:
        type: object
        additionalProperties: false
        properties:
          size: {type: integer, minimum: 4}
          regularization: {type: number, exclusiveMinimum: 0}
          learning_rate: {type: number, exclusiveMinimum: 0}
          batch_size: {$ref: "#/$defs/count"}
          passes: {$ref: "#/$defs/count"}
          steps: {$ref: "#/$defs/count"}
          repeats: {type: [integer, "null"], minimum: 2}
      capacity:
        type: object
        additionalProperties: false
        properties:
          dataset: {type: [string, "null"], minLength: 1}
          size: {type: integer, minimum: 4}
          repeats: {type: [integer, "null"], minimum: 2}
          max_iter: {$ref: "#/$defs/count"}
          prototypes: {type: array, minItems: 1, items: {$ref: "#/$defs/count"}}
          grid: {type: array, minItems: 1, items: {type: number, minimum: 0}}

$defs:
  sizes: {type: array, minItems: 1, items: {type: integer, minimum: 4}}
  text: {type: string, minLength: 1}
  count: {type: integer, minimum: 1}
  names: {type: array, items: {$ref: "#/$defs/text"}}
  neighbors: {type: [integer, array, "null"], minimum: 1, minItems: 1, items: {$ref: "#/$defs/count"}}
  values: {type: array, minItems: 1, uniqueItems: true}
  steps: {type: array, items: {type: string}, uniqueItems: true}
  metric: {enum: [accuracy, balanced_accuracy, macro_f1, recall_at_1, r_precision, map_at_r]}
  grid: {additionalProperties: {type: array, minItems: 1}}
  method:
    type: object
    additionalProperties: false
    properties:
      estimator: {$ref: "#/$defs/text"}
      rule: {$ref: "#/$defs/text"}
      extends: {$ref: "#/$defs/text"}
      params: {type: object}
      grid: {$ref: "#/$defs/grid", type: [object, array], minItems: 1, items: {$ref: "#/$defs/grid", type: object}}
      sample: {type: [integer, "null"], minimum: 10}
      neighbors: {$ref: "#/$defs/neighbors"}
      time_limit: {type: [number, "null"], exclusiveMinimum: 0}
      splits_per_job: {$ref: "#/$defs/count"}
      limits:
        type: object
        additionalProperties: false
        properties:
          rows: {$ref: "#/$defs/count"}
          features: {$ref: "#/$defs/count"}
          classes: {$ref: "#/$defs/count"}
      keeps: {$ref: "#/$defs/names"}
      sources: {$ref: "#/$defs/names"}
      title: {$ref: "#/$defs/text"}
      latex_title: {$ref: "#/$defs/text"}
      notes: {$ref: "#/$defs/names"}
  dataset:
    type: object
    additionalProperties: false
    properties:
      path: {$ref: "#/$defs/text"}
      extends: {$ref: "#/$defs/text"}
      label: {$ref: "#/$defs/text"}
      header: {type: boolean}
      features: {$ref: "#/$defs/text"}
      group: {$ref: "#/$defs/text"}
      test: {$ref: "#/$defs/text"}
      test_label: {$ref: "#/$defs/text"}
      test_features: {$ref: "#/$defs/text"}
      examples_in: {$ref: "#/$defs/text"}
      split_column: {$ref: "#/$defs/text"}
      preprocessing: {$ref: "#/$defs/steps"}
      drop: {$ref: "#/$defs/names"}
      categorical: {$ref: "#/$defs/names"}
      missing: {$ref: "#/$defs/names"}
      sheet: {$ref: "#/$defs/text"}
      format: {$ref: "#/$defs/text"}
      separator: {$ref: "#/$defs/text"}
      decimal: {$ref: "#/$defs/text"}
      encoding: {$ref: "#/$defs/text"}
      title: {$ref: "#/$defs/text"}
      notes: {$ref: "#/$defs/names"}
