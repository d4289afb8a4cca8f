package hotgrid;

import java.io.File;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.IterationType;

/**
 * Records when a fork's first measured iteration starts, as "PID UNIX_MS BENCHMARK WARMUP_FORKS".
 * A fork does not know whether it is one of its benchmark's warm-up forks.
 */
public final class JmhWarmup implements InternalProfiler {
  private final Records records;
  private final String pid = new File("/proc/self").getCanonicalFile().getName();
  private boolean isOver;

  public JmhWarmup(String file) throws IOException {
    records = new Records(file);
  }

  @Override
  public String getDescription() {
    return "Tells hotgrid when the warm-up ends";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    if (isOver || iteration.getType() != IterationType.MEASUREMENT) return;
    isOver = true;
    String id = benchmark.id();
    String warmupForks = Integer.toString(benchmark.getWarmupForks());
    records.write(pid, Long.toString(System.currentTimeMillis()), id, warmupForks);
  }

  @Override
  @SuppressWarnings("rawtypes")
  public Collection<? extends Result> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    return Collections.emptyList();
  }
}
