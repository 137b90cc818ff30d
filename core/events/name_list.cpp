#include "core/events/name_list.h"

namespace npuscope {

std::string packNames(const std::vector<std::string>& names)
{
    std::string payload;
    for (const auto& name : names)
        payload.append(name).push_back('\0');
    return payload;
}

std::vector<std::string> unpackNames(std::string_view payload)
{
    std::vector<std::string> names;
    for (auto end = payload.find('\0'); end != std::string_view::npos; end = payload.find('\0')) {
        names.emplace_back(payload.substr(0, end));
        payload.remove_prefix(end + 1);
    }
    return names;
}

} // namespace npuscope
