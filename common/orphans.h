#pragma once

#include <sys/types.h>

#include <string_view>
#include <vector>

// Killing a process group misses a descendant that called setsid, as build daemons do. These
// functions catch the rest.

namespace hotgrid {

// From now on, a descendant that loses its parent becomes our child instead of init's.
void AdoptOrphans();

// Kills and collects every adopted process that stems from a Child, and its descendants. Returns
// how many were running.
int EndOrphans();

// The other processes that were started with this variable in their environment.
std::vector<pid_t> ProcessesWith(std::string_view name, std::string_view value);

// Kills those processes and waits for them to go. It finds what an earlier life of this program
// left behind when it was killed.
void EndProcessesWith(std::string_view name, std::string_view value);

}  // namespace hotgrid
