# Snakemake reads this by itself. With it, the run after a killed one needs no extra options.
nolock: true  # the Snakefile takes a lock that dies with its process
rerun-incomplete: true
scheduler: greedy
