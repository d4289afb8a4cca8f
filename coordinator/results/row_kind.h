#pragma once

namespace hotgrid {

// What a row of `top` is, if it is not a method.
enum class RowKind { kTest, kThread, kLine };

}  // namespace hotgrid
