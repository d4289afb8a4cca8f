# A slow program and its fix: `hotgrid judge` proves the speed-up, and the report's differential
# flame graphs show a quadratic de-duplication and a hot lock go. It needs only a JDK.
projects:
  visits:
    source: visits
    build: mkdir classes && javac -d classes visits/*.java
    command: java -cp classes visits.Main
    versions:
      fixed: {patches: [visits/distinct.patch, visits/lock.patch]}

metrics: [cpu, lock]
repeats: 5
