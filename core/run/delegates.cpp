#include "core/run/delegates.h"

#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

struct KnownDelegate {
    /// A part of its name, in lower case and with letters only.
    std::string_view sign;
    Placement placement;
};

constexpr std::array knownDelegates{
    KnownDelegate{"ethos", Placement::Npu},
    KnownDelegate{"vxdelegate", Placement::Npu},
    KnownDelegate{"neutron", Placement::Npu},
    KnownDelegate{"teflon", Placement::Npu},
    KnownDelegate{"tidl", Placement::Npu},
    KnownDelegate{"edgetpu", Placement::Npu},
    KnownDelegate{"dispatchdelegate", Placement::Npu},
    KnownDelegate{"vsinpuexecutionprovider", Placement::Npu},
    KnownDelegate{"gpudelegate", Placement::Gpu},
    KnownDelegate{"litertcl", Placement::Gpu},
    KnownDelegate{"cudaexecutionprovider", Placement::Gpu},
    KnownDelegate{"tensorrtexecutionprovider", Placement::Gpu},
    KnownDelegate{"rocmexecutionprovider", Placement::Gpu},
    KnownDelegate{"xnnpack", Placement::Cpu},
    KnownDelegate{"flexdelegate", Placement::Cpu},
    // Arm NN is known only together with its backend.
    KnownDelegate{"armnncpuacc", Placement::Cpu},
    KnownDelegate{"armnncpuref", Placement::Cpu},
    KnownDelegate{"cpuexecutionprovider", Placement::Cpu},
    KnownDelegate{"aclexecutionprovider", Placement::Cpu},
};

} // namespace

Placement placementOfDelegate(std::string_view name)
{
    if (name.empty() || name == "CPU")
        return Placement::Cpu;
    auto letters = lowered(name.substr(name.rfind('/') + 1));
    std::erase_if(letters, [](char character) { return character < 'a' || character > 'z'; });
    const auto known = std::ranges::find_if(
        knownDelegates, [&](const KnownDelegate& delegate) { return contains(letters, delegate.sign); });
    return known == knownDelegates.end() ? Placement::Delegate : known->placement;
}

} // namespace npuscope
