# What scripts/demo runs: the sample project's tests on this machine's default JDK.
projects:
  shop: {source: shop}

metrics: [cpu, memory]
repeats: 5
forks: 2
