#include "core/run/pass_kind.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr std::array<std::string_view, 8> passNames{"latency", "nodes", "counters", "layers",
                                                    "outputs", "log",   "probe",    "unknown"};

} // namespace

std::string passName(PassKind kind)
{
    return std::string(passNames.at(static_cast<std::size_t>(kind)));
}

PassKind passNamed(std::string_view name)
{
    const auto* found = std::ranges::find(passNames, name);
    return found == passNames.end() ? PassKind::Unknown : static_cast<PassKind>(found - passNames.begin());
}

} // namespace npuscope
