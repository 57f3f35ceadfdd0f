# conda env create --file envs/environment.yaml
name: smilebench
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
