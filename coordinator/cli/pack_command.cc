#include <spdlog/spdlog.h>

#include <iostream>

#include "common/digest.h"
#include "coordinator/cli/replication_commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/package/pack.h"
#include "coordinator/package/tarball.h"

namespace hotgrid {

int PackCommand(const PackOptions& options) {
  const fs::path file = fs::weakly_canonical(options.output);
  // Only a package is replaced, so that a typo cannot destroy a store or a matrix.
  if (!file.has_filename() ||
      (fs::exists(file) &&
       (!fs::is_regular_file(file) || (!fs::is_empty(file) && !package::LooksLikeTarball(file))))) {
    throw InputError("{} is something other than a package; choose another --output",
                     options.output);
  }
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  package::Pack(store,
                {.sources = options.sources,
                 .matrix = options.matrix,
                 .recordings = options.recordings,
                 .kept_variables = {options.keep_env.begin(), options.keep_env.end()},
                 .kept_files = options.keep_file},
                file);

  Table table{{{"file"}, {"bytes", WeightsIn("bytes")}, {"sha256"}}};
  table.rows.push_back({options.output, fs::file_size(file), DigestOfFile(file)});
  table.lead = {"The package is written. `hotgrid verify` checks it, on any machine."};
  Print(table, options.format, std::cout);
  return kExitDone;
}

}  // namespace hotgrid
