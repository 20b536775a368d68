seed: 3
data: [datasets]
download: false
chapters:
  my_results:
    notebook: rank
    title: Our benchmark
    threads: 1
    memory_mb: 1000
    file: ../../cases/errors.csv
    options: {direction: lower, id: [dataset], blank: last, prior: 2}
  my_choice:
    notebook: decide
    file: ../../cases/constant_column.csv
    options: {cost: [mae], benefit: [r], ignore: [pred], weights: {mae: 2}}
  my_projects:
    notebook: recommend
    file: example:simulated_projects.csv
    predict: example:simulated_new_projects.csv
    options: {target: effort, baseline: team_estimate}
