seed: 0
data:
  - ../shared/data
download: true
