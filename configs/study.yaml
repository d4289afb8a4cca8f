# The design of Watkinson and Brownlee's study of profiler consistency
# (doi 10.1007/s10515-024-00423-2), on the sample project and with hotgrid's own way of measuring.
# Add `preset: gin` to measure as the study did.
projects:
  shop:
    source: shop
    build_jdk: 8

profilers: [hprof, jfr]
jdks:
  8: {install: 8}
  17: {install: 17}
  21: {install: 21}
metrics: [cpu, memory]
exclude:
  - {profiler: hprof, jdk: [17, 21]}  # HPROF ends with JDK 8

repeats: 20
