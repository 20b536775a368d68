data:
  - ../shared/data
