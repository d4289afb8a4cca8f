#pragma once

#include <map>
#include <string>
#include <vector>

#include "coordinator/output/report/document.h"

namespace hotgrid::report {

// Builds a self-contained HTML file. Each chapter is JSON, deflated and in base64. So the page
// unpacks only the chapter that it shows, and no text from a user is ever part of the markup.
class Html {
 public:
  void Add(const Chapter& chapter);

  // One of the chapters must be kFrontChapter.
  std::string Finish() const;

 private:
  std::vector<std::string> ids_;
  // By the id of each chapter that has any.
  std::map<std::string, std::vector<std::string>> warnings_;
  std::string elements_;
};

}  // namespace hotgrid::report
