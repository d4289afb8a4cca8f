#include "tests/support/events.h"

#include "common/profile/codec.h"

namespace hotgrid::testing {

Profile SmallProfile() {
  return {.unit = "samples",
          .methods = {{"shop.A", "a", "()V", "shop.A.a()", true},
                      {"shop.B", "b", "()V", "shop.B.b()", true},
                      {"java.X", "x", "()V", "java.X.x()", false}},
          .frames = {{0, 10}, {1, 20}, {2, 30}},
          .tests = {"T.t"},
          .stacks = {{{0}, 0, false, {1, 1}},
                     {{1, 0}, 0, false, {2, 2}},
                     {{2, 1, 0}, 0, false, {4, 4}},
                     {{2}, std::nullopt, false, {8, 8}}}};
}

proto::Event PhaseEvent(const std::string& phase) {
  proto::Event event;
  event.mutable_phase()->set_name(phase);
  return event;
}

proto::Event RepeatEvent(uint32_t number) {
  proto::Event event;
  event.mutable_repeat()->set_number(number);
  event.mutable_repeat()->set_profile(EncodeProfile(SmallProfile()));
  event.mutable_repeat()->mutable_setup()->mutable_jdk()->set_build("17.0.1");
  return event;
}

proto::Event CallsEvent() {
  proto::Event event;
  event.mutable_calls()->add_tests()->set_name("T.t");
  proto::Calls::Method& method = *event.mutable_calls()->add_methods();
  method.set_label("shop.A.a()");
  method.add_counts()->set_calls(3);
  method.mutable_counts(0)->add_tests();
  return event;
}

proto::Event EndEvent(proto::AttemptEnded::Outcome outcome, bool job_over) {
  proto::Event event;
  event.mutable_ended()->set_outcome(outcome);
  event.mutable_ended()->set_job_over(job_over);
  return event;
}

}  // namespace hotgrid::testing
