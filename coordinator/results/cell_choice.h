#pragma once

#include <string>

#include "coordinator/store/cells.h"

namespace hotgrid {

// The cell that a person means by a whole name, by a part that only one cell's name has, or by no
// name if there is only one cell. Otherwise it throws an InputError that lists the choices.
StoredCell ChooseCell(const Store& store, const std::string& wanted);

}  // namespace hotgrid
