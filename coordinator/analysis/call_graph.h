#pragma once

#include <map>
#include <string>

#include "common/profile/profile.h"
#include "coordinator/analysis/figure.h"

namespace hotgrid::analysis {

// For each method, the samples that have it anywhere on their stack, each counted once. Those of
// the JVM's compilers and collectors are left out: they run beside the program, and only some
// profilers see them.
class InclusiveShares {
 public:
  // Adds the samples of one more profile.
  void Add(const Profile& profile);

  // The method's share of all the program's stacks, including those that no list credits to a
  // method.
  Figure ShareOf(const std::string& label) const;
  // The share that is in stacks whose root end was cut off, which may have hidden a method.
  double TruncatedShare() const;

  // The denominator of the shares.
  Tally all() const { return all_; }
  // False if the profiler kept only the top frame.
  bool has_callers() const { return has_callers_; }
  const std::map<std::string, Tally>& by_label() const { return by_label_; }

 private:
  std::map<std::string, Tally> by_label_;
  Tally all_;
  Tally truncated_;
  bool has_callers_ = false;
};

// The samples that have one method on their stack, split by caller, by callee and by line. If the
// method recurses, its outermost frame gives the caller, and its innermost frame the callee and the
// line. So each split adds up to `inclusive`.
struct Neighbours {
  static constexpr char kSelf[] = "(self)";
  static constexpr char kRoot[] = "(start of thread)";
  static constexpr char kCutOff[] = "(stack cut off)";

  // Adds the samples of one more profile.
  void Add(const Profile& profile);

  std::string label;
  Tally inclusive = {};
  // By label, or kRoot or kCutOff.
  std::map<std::string, Tally> callers = {};
  // By label, or kSelf.
  std::map<std::string, Tally> callees = {};
  // By Profile::PlaceOf, including the calls made on that line.
  std::map<std::string, Tally> lines = {};
  // Only of the samples that have a test.
  std::map<std::string, Tally> tests = {};
};

}  // namespace hotgrid::analysis
