#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// The window's pages.
enum class ViewKind {
    Overview,
    Layers,
    Memory,
    Frame,
    Pipeline,
    System,
    Compare,
    Efficiency,
    Compiler,
    Findings,
    Graph,
    Operators,
    Variants
};

/// As workspaces, reports and `--screenshot` have it.
std::string viewName(ViewKind view);
std::optional<ViewKind> viewNamed(std::string_view name);
std::vector<std::string> viewNames();

} // namespace npuscope
