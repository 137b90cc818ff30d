#include "core/run/board_info.h"

#include "core/text/strings.h"

namespace npuscope {

std::string RuntimeInfo::describe() const
{
    return joined({name, version, route.empty() ? "" : "through " + route}, " ");
}

std::string BoardInfo::describeRelease() const
{
    if (!bsp.empty())
        return "BSP " + bsp;
    return sdk.empty() ? "" : "SDK " + sdk;
}

} // namespace npuscope
