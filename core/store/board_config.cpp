#include "core/store/board_config.h"

#include "core/events/failure.h"

namespace npuscope {

std::string BoardConfig::displayName() const
{
    if (!name.empty())
        return name;
    return isLocal() ? "This computer" : address;
}

BoardConfig estimateTarget()
{
    return {.name = "i.MX 93 (Vela estimate)", .address = "estimate:imx93"};
}

void checkEnvironmentEntry(const std::string& assignment)
{
    const auto end = assignment.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (end == 0 || end == std::string::npos || assignment[end] != '='
        || (assignment[0] >= '0' && assignment[0] <= '9'))
        throw BadInput("bad-environment", "\"" + assignment + "\" is not an environment setting.",
                       "Write it as NAME=VALUE.");
}

Json toJson(const BoardConfig& board)
{
    return Json::Object{{"name", board.name},
                        {"address", board.address},
                        {"identity", board.identityFile},
                        {"env", Json::arrayOf(board.environment)},
                        {"runtime_lib", board.runtimeLibrary},
                        {"delegate", board.delegate}};
}

BoardConfig boardFromJson(const Json& json)
{
    return {.name = json["name"].text(),
            .address = json["address"].text(),
            .identityFile = json["identity"].text(),
            .environment = json["env"].texts(),
            .runtimeLibrary = json["runtime_lib"].text(),
            .delegate = json["delegate"].text()};
}

} // namespace npuscope
