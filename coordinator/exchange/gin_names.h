#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "coordinator/model/cell_name.h"

// How the study names things: gsonJFR17CPU/gson.Profiler_output_3.csv is repeat 3 of the cell
// gson/jfr/17/cpu.

namespace hotgrid {

std::optional<CellName> CellOfFolder(std::string_view folder_name);

// CellOfFolder undoes this for the profilers and JDKs whose names it knows.
std::string FolderOfCell(const CellName& cell);

// The number that ends the name before its extension, or else its only one. The digits that end a
// project's name, as in junit4.Profiler_output.csv, do not count.
std::optional<int> RepeatOfFile(std::string_view file_name);

std::string FileOfRepeat(const CellName& cell, int repeat);

// A list that pools the repeats lies beside them, as gson.merged_union.csv. So does the file
// that names what those lists leave out, with this in place of a set.
inline constexpr char kLeftOutOfLists[] = "left_out";
std::string FileOfMergedList(const CellName& cell, std::string_view set);
bool IsMergedList(std::string_view file_name);

}  // namespace hotgrid
