#pragma once

#include "core/events/failure.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What TI's runtime prints.
namespace npuscope {

struct TidlRow {
    /// The layer's index in its subgraph, which is not its data id.
    int layer = 0;
    double cycles = 0;
    std::optional<double> kernelCycles;
    /// Read and written.
    std::optional<double> ddrBytes;
};

/// One run of one subgraph at debug level 1, in order of execution.
struct TidlTable {
    std::vector<TidlRow> rows;
    /// It also counts layers that have no row.
    std::optional<double> sumOfCycles;
    /// From the line above the table, which only some versions print.
    std::optional<double> networkCycles;
    std::optional<double> copyInMicroseconds;
    std::optional<double> processMicroseconds;
};

struct TidlOffload {
    int subgraphs = 0;
    int offloadedNodes = 0;
    int nodes = 0;

    bool operator==(const TidlOffload&) const = default;
};

struct TidlText {
    std::vector<TidlTable> tables;
    /// One for each session that was created.
    std::vector<TidlOffload> offloads;
    /// The first few lines that report an error, or that the model stays on the Arm cores.
    std::vector<std::string> complaints;
    /// The number of the first line that starts like a row and cannot be read; 0 for none.
    std::size_t firstDamagedLine = 0;
    /// Of the first header, if it has a column that was not understood.
    std::optional<Problem> columnProblem;

    /// Where the latest text stopped: after so many lines, and in a table with this header unless it is empty.
    std::size_t lines = 0;
    std::string openHeader;
    /// For the table that is still to come.
    std::optional<double> networkCycles;
};

/// Whether one of the first lines is a table's header, however a spreadsheet has spelt it.
bool startsWithCycleTable(std::string_view text);
bool looksLikeTidlText(std::string_view text);

/// Adds to `into`. Columns are found by name, and whatever stands before a row on its line is passed over.
void readTidlText(std::string_view text, TidlText& into);
/// Likewise, for the lines that follow the latest text, whose table they may carry on.
void continueTidlText(std::string_view text, TidlText& into);

} // namespace npuscope
