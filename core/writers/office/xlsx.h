#pragma once

#include "core/figures/table.h"

namespace npuscope {

struct Sheet {
    std::string name;
    Table table;
};

/// The bytes of an Excel file. Throws Failure.
std::string writeXlsx(const std::vector<Sheet>& sheets);

} // namespace npuscope
