#include "coordinator/store/file_modes.h"

#include "common/private_files.h"
#include "coordinator/store/database.h"

namespace hotgrid {

void RestrictStoreToOwner(const fs::path& store) {
  for (const char* suffix : kDatabaseSuffixes) RestrictToOwner(store.native() + suffix);
  for (const char* suffix : {".run", ".run/lock", ".recordings"}) {
    RestrictToOwner(store.native() + suffix);
  }
  std::error_code unreadable;
  for (const fs::path& file : fs::directory_iterator(store.parent_path(), unreadable)) {
    if (file.native().starts_with(store.native() + ".format-")) RestrictToOwner(file);
  }
}

}  // namespace hotgrid
