#pragma once

// The files that the worker and its agent exchange. All are in the folder that is the agent's
// option, as in -agentpath:FOLDER/agent.so=FOLDER. A missing file turns its feature off.

namespace hotgrid::agent {

// If this exists, the JVM has no profiler. The agent then writes no report, and asks for no JVMTI
// environment, which would slow virtual threads down.
inline constexpr char kUnprofiledFile[] = "unprofiled";

// The system properties to set before the profiler starts, as "property" records in the format of
// worker/project/java/records.h.
inline constexpr char kPropertiesFile[] = "properties";

// If this exists, the JVM itself prints nothing from when the profiler starts until the program
// does. Before JDK 17, no option turns JFR's banner off.
inline constexpr char kHidesBannerFile[] = "hides-banner";

// The mean number of bytes between the allocations that async-profiler samples.
inline constexpr char kHeapIntervalFile[] = "heap-interval";

// The path of async-profiler's library, and then a line for each command that starts it anew at a
// longer interval. The name of each recording has "-PID-" in it and ends with ".jfr".
inline constexpr char kBackOffFile[] = "back-off";

// The agent of each JVM writes a file whose name is this, its pid and more. These are its lines:
//
//   cpu NANOSECONDS         for each of the program's threads
//   process MICROSECONDS    the CPU time of the whole JVM
//   children MICROSECONDS   that of the processes which it started, and which have ended
//   virtual                 the program ran virtual threads
//   error TEXT              the recording is incomplete
//   end                     the report is complete
inline constexpr char kReportPrefix[] = "agent-";

// As it is loaded, each agent writes a file whose name is this, its pid and more. Each of its
// records ends with a NUL byte. worker/profilers/jvm_facts.h explains them.
//
//   processors NUMBER, quota PERCENT, memory BYTES, heap BYTES, collector NAME
//   option TEXT   for each option
//   end           the file is complete
inline constexpr char kFactsPrefix[] = "facts-";

// An agent creates this file if its JVM was suspended.
inline constexpr char kSuspendedFile[] = "suspended";

}  // namespace hotgrid::agent
