#include "coordinator/analysis/student.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace hotgrid::analysis {
namespace {

// By default Boost computes in long double, whose width depends on the processor.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, InDouble>;

double CriticalT(double degrees_of_freedom) {
  return quantile(Student(degrees_of_freedom), (1 + kConfidence) / 2);
}

}  // namespace

double TwoSidedP(double t, double degrees_of_freedom) {
  return std::isinf(t) ? 0 : 2 * cdf(Student(degrees_of_freedom), -std::abs(t));
}

double UnitMargin(double count) { return CriticalT(count - 1) / std::sqrt(count); }

Maybe<WelchTest> Welch(const Moments& first, const Moments& second, double allowance) {
  if (first.count < 2 || second.count < 2) return TooFewRepeats();
  const auto m = static_cast<double>(first.count);
  const auto n = static_cast<double>(second.count);
  const double a = first.variance / m;
  const double b = second.variance / n;
  if (a + b == 0) return Undefined{"neither side varies between its repeats"};
  const double freedom = (a + b) * (a + b) / (a * a / (m - 1) + b * b / (n - 1));
  const double change = second.mean - first.mean;
  const double error = std::sqrt(a + b);
  const double margin = CriticalT(freedom) * error + allowance;
  constexpr double kPower = 0.8;
  return WelchTest{{change - margin, change + margin},
                   TwoSidedP(std::max(std::abs(change) - allowance, 0.0) / error, freedom),
                   margin + quantile(Student(freedom), kPower) * error};
}

std::vector<Figure> Holm(std::vector<Figure> p_values) {
  std::vector<Figure*> rising;
  for (Figure& p : p_values) {
    if (p) rising.push_back(&p);
  }
  std::ranges::sort(rising, {}, [](const Figure* p) { return **p; });
  auto left = static_cast<double>(rising.size());
  double corrected = 0;
  for (Figure* p : rising) {
    corrected = std::clamp(**p * left--, corrected, 1.0);
    *p = corrected;
  }
  return p_values;
}

}  // namespace hotgrid::analysis
