# Each chapter is one Slurm job, with the threads and memory that config.yml gives it.
executor: slurm
jobs: 20
latency-wait: 30
default-resources:
  runtime: 30  # minutes
  # slurm_account: your_account
  # slurm_partition: your_partition
