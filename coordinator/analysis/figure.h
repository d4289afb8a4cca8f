#pragma once

#include <optional>
#include <string>
#include <utility>

namespace hotgrid::analysis {

struct Undefined {
  // Reads on from "undefined: ".
  std::string reason;
};

// A result, or the reason why the data give none. Reading an undefined one throws, so it can never
// pass for a zero.
template <typename Value>
class Maybe {
 public:
  Maybe() = default;
  // NOLINTBEGIN(google-explicit-constructor): a function returns either one as it is.
  Maybe(Value value) : value_(std::move(value)) {}
  Maybe(Undefined undefined) : reason_(std::move(undefined.reason)) {}
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return value_.has_value(); }
  const Value& operator*() const { return value_.value(); }
  const Value* operator->() const { return &value_.value(); }
  // Empty where there is a value.
  const std::string& reason() const { return reason_; }

  // One member of the value, which is undefined for the same reason as the whole.
  template <typename Member, typename Whole>
  Maybe<Member> Part(Member Whole::* member) const {
    if (!value_) return Undefined{reason_};
    return (*value_).*member;
  }

 private:
  std::optional<Value> value_;
  std::string reason_;
};

using Figure = Maybe<double>;

// At 95% confidence.
struct Interval {
  double low = 0;
  double high = 0;
};

inline constexpr double kConfidence = 0.95;
inline constexpr double kSignificance = 0.05;

inline Undefined TooFewRepeats() { return {"it needs at least 2 repeats"}; }

}  // namespace hotgrid::analysis
