# The same pinned packages as ./run, for conda users:  conda env create -f environment.yml
name: serank
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      - -r requirements.lock
      - -e .
