#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// The window's views, in the order of its tabs.
enum class ViewKind { Overview, Layers, Memory, Frame, Pipeline, System, Compare, Efficiency, Compiler, Findings };

/// As workspaces, reports and `--screenshot` have it.
std::string viewName(ViewKind view);
std::optional<ViewKind> viewNamed(std::string_view name);
/// In the order of the tabs.
std::vector<std::string> viewNames();

} // namespace npuscope
