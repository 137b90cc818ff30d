#pragma once

#include "core/events/failure.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

using CsvRow = std::vector<std::string>;

/// A column that a reader uses.
struct CsvColumn {
    /// Readers know it by the first. The others are those of other versions of the tool.
    std::vector<std::string> names;
    /// What is missing without it, as in "the frame rate".
    std::string gives;
    bool isRequired = false;
};

/// The columns that a tool writes. Their order, letter case, spaces and punctuation play no part.
class CsvLayout {
public:
    /// `unused` has the names of the tool's other columns; one that ends in * stands for all that start so. Any two of
    /// `signs` mark a line as this tool's header, so that rewording one does not hide the table.
    CsvLayout(std::vector<CsvColumn> used, const std::vector<std::string>& unused,
              const std::vector<std::string>& signs);

    bool isHeader(const CsvRow& cells) const;
    /// The separator by which `line` is a header; zero if it is none.
    char separatorOf(std::string_view line) const;
    /// Whether one of the first lines is a header.
    bool isFoundIn(std::string_view text) const;
    /// With each known column under the name by which readers know it.
    CsvRow respelled(CsvRow header) const;

    // These take a respelled header.

    bool knows(std::string_view name) const;
    bool hasRequiredColumns(const CsvRow& header) const;
    /// Names what is missing and the columns that were not understood, if a required column is missing, or if another
    /// is and may have been reworded. `what` starts the sentence, as in "The data sheet".
    std::optional<Problem> findProblem(const CsvRow& header, std::string_view what) const;

private:
    std::vector<CsvColumn> m_used;
    /// By the key of each of its names, the name by which readers know a column.
    std::map<std::string, std::string, std::less<>> m_names;
    std::vector<std::string> m_unusedStarts;
    std::vector<std::string> m_signKeys;
};

/// A row that a person added below the figures: a word such as "Total" or "Average", and otherwise only numbers.
bool isTotalRow(const CsvRow& row);

} // namespace npuscope
