// Plackett-Luce with a Dirichlet(1) prior, looping over every complete ranking.
data {
  int<lower=1> N;
  int<lower=2> K;
  array[N, K] int<lower=1, upper=K> worst_first;
}
parameters {
  simplex[K] worth;
}
model {
  vector[K] log_worth = log(worth);
  for (n in 1:N) {
    target += sum(log_worth[worst_first[n]]) - sum(log(cumulative_sum(worth[worst_first[n]])));
  }
}
