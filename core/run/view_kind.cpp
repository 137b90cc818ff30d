#include "core/run/view_kind.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr auto namesOfViews =
    std::to_array<std::string_view>({"overview", "layers", "memory", "frame", "pipeline", "system", "compare",
                                     "efficiency", "vela", "findings", "graph", "operators", "variants"});
static_assert(namesOfViews.size() == static_cast<std::size_t>(ViewKind::Variants) + 1);

} // namespace

std::string viewName(ViewKind view)
{
    return std::string(namesOfViews.at(static_cast<std::size_t>(view)));
}

std::optional<ViewKind> viewNamed(std::string_view name)
{
    const auto index = std::ranges::find(namesOfViews, name) - namesOfViews.begin();
    if (index == std::ssize(namesOfViews))
        return std::nullopt;
    return static_cast<ViewKind>(index);
}

std::vector<std::string> viewNames()
{
    return {namesOfViews.begin(), namesOfViews.end()};
}

} // namespace npuscope
