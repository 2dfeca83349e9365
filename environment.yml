# From the root of a checkout: conda env create -f environment.yml
name: svm-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  # Every other version is stated once, in pyproject.toml.
  - pip:
      - -e .[test]
