#pragma once

#include <string>
#include <string_view>

#include "common/profile/profile.h"
#include "common/profile/ranking.h"

// Between the profile model and the messages of proto/.

namespace hotgrid {

namespace proto {
class Attribution;
class Test;
}  // namespace proto

// A proto::Profile, compressed.
std::string EncodeProfile(const Profile& profile);

// Throws Error unless the bytes are a whole profile whose indexes are all in range.
Profile DecodeProfile(std::string_view bytes);

proto::Attribution ToMessage(const Attribution& attribution);
Attribution FromMessage(const proto::Attribution& message);

// As Profile::tests spells it.
std::string NameOf(const proto::Test& test);

}  // namespace hotgrid
