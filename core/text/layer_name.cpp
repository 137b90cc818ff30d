#include "core/text/layer_name.h"

namespace npuscope {

std::string briefLayerName(std::string_view name)
{
    constexpr std::size_t longest = 40;
    if (name.size() <= longest)
        return std::string(name);
    auto brief = name.substr(0, name.find(';'));
    const auto* ending = brief.size() < name.size() ? "…" : "";
    const auto whole = brief.size();
    while (brief.size() > longest && brief.find('/') < brief.size() - 1)
        brief.remove_prefix(brief.find('/') + 1);
    return (brief.size() < whole ? "…/" : "") + std::string(brief) + ending;
}

} // namespace npuscope
