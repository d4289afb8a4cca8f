#pragma once

#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <string>

#include "common/text.h"

namespace hotgrid::testing {

// The fields that are set, on one line. Newer versions of protobuf vary their DebugString.
inline std::string FieldsOf(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  EXPECT_TRUE(printer.PrintToString(message, &text));
  return std::string(Trim(text));
}

}  // namespace hotgrid::testing
