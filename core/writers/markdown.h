#pragma once

#include "core/figures/table.h"

namespace npuscope {

/// Text that Markdown shows as it is, on one line.
std::string markdownText(std::string_view text);

/// Figures that were not measured are in italics, and totals in bold.
std::string markdownTable(const Table& table);

} // namespace npuscope
