#include "tests/worker/workload/project.h"

#include <iostream>

#include "tests/support/jdk.h"

namespace hotgrid::testing {
namespace {

using std::chrono::minutes;

}  // namespace

Project::Project(const std::string& fixture) : checkout_(folder_.path() / "a checkout, spaced") {
  fs::copy(SourcePath("tests/fixtures") / fixture, checkout_, fs::copy_options::recursive);
  proto::Profiler& profiler = *job_.mutable_recipe()->mutable_profiler();
  profiler.set_type("jfr");
  profiler.set_metric("cpu");
  profiler.set_interval_ms(1);
  profiler.set_depth(2048);
  job_.set_forks(1);
  *job_.mutable_attribution() = ToMessage(Attribution());
  const uint64_t timeout_ms = Duration(minutes(12)).count();
  job_.mutable_timeouts()->set_build_ms(timeout_ms);
  job_.mutable_timeouts()->set_repeat_ms(timeout_ms);
  job_.mutable_timeouts()->set_test_ms(timeout_ms);
  // Builds are short, so the optimising compiler would only add to their cost.
  SetVariable("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
}

Project::~Project() {
  const bool failed = ::testing::Test::HasFailure() || std::uncaught_exceptions() > 0;
  if (!shell_ || !failed) return;
  Log excerpt(20'000);
  excerpt.Append(shell_->log());
  std::cerr << excerpt.Text();
}

void Project::UseHprof() {
  jdk = 8;
  job_.mutable_recipe()->mutable_profiler()->set_type("hprof");
}

void Project::UseGradle(const std::string& tool) {
  fs::remove(checkout_ / "pom.xml");
  const fs::path bin = ToolPath(tool).value().parent_path();
  SetVariable("PATH", bin.native() + ":" + EnvironmentValue("PATH"));
  WriteFile(checkout_ / "gradle.properties", "org.gradle.jvmargs=-XX:TieredStopAtLevel=1\n");
}

void Project::SetVariable(const std::string& name, const std::string& value) {
  proto::Variable& variable = *job_.mutable_recipe()->mutable_project()->add_env();
  variable.set_name(name);
  variable.set_value(value);
}

Workload& Project::Build() {
  std::map<std::string, std::string> env;
  for (const proto::Variable& variable : job_.recipe().project().env()) {
    env[variable.name()] = variable.value();
  }
  const fs::path scratch = folder_.path() / "scratch";
  workload_.reset();
  RemoveTree(scratch);
  fs::create_directory(scratch);
  shell_.emplace(
      env, std::stop_token(),
      Shell::Hooks{.warn = [&](const std::string& text) { warnings_.push_back(text); },
                   .report_slow_test =
                       [&](const proto::SlowTest& test) { slow_tests_.push_back(test.name()); }});
  workspace_.emplace(Workspace{job_, *shell_, FindJdk(jdk).value(),
                               FindJdk(build_jdk ? build_jdk : jdk).value(), checkout_,
                               checkout_ / subdir, scratch});
  workload_ = BuildWorkload(*workspace_);
  return *workload_;
}

std::map<std::string, std::string> LeftOut(const proto::TestList& list) {
  std::map<std::string, std::string> reasons;
  for (const auto& each : list.left_out()) reasons[NameOf(each.test())] = each.reason();
  return reasons;
}

std::set<std::string> TestsThatCalled(const std::string& label, const Profile& profile) {
  std::set<std::string> tests;
  for (const Stack& stack : profile.stacks) {
    for (const uint32_t frame : stack.frames) {
      const Method& method = profile.MethodAt(frame);
      if (method.label != label || !method.in_project) continue;
      tests.insert(stack.test ? profile.tests[*stack.test] : "");
    }
  }
  return tests;
}

}  // namespace hotgrid::testing
