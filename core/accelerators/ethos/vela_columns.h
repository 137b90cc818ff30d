#pragma once

#include "core/text/csv.h"

/// The columns of Vela's two CSV files.
namespace npuscope {

const CsvLayout& velaSummaryLayout();
/// That of the core whose per-layer file `text` is.
const CsvLayout& velaRowsLayout(std::string_view text);
bool isRegorTable(std::string_view text);

/// Vela 3.5 names one column that it has no value for, which puts every later figure under the name before its own.
/// This gives each its own, also after a spreadsheet has moved the columns.
void mendOldVelaHeader(CsvTable& summary);

} // namespace npuscope
