#pragma once

#include <set>
#include <string>
#include <string_view>

/// Excel's rules for the names of sheets, the text of cells and the formats of numbers.
namespace npuscope::office {

/// Gives each sheet of a workbook a name that Excel accepts: at most 31 UTF-16 units, none of `[]:*?/\'`, and
/// different from the earlier ones in more than case.
class SheetNames {
public:
    /// As close to `wanted` as those rules allow, with " (2)" and so on where it is taken.
    std::string add(std::string_view wanted);

private:
    /// In lower case. Excel keeps the name "History" for itself.
    std::set<std::string> m_taken{"history"};
};

/// What to store in a cell so that Excel shows `text`.
std::string cellString(std::string_view text);

/// The format that shows `number` as `text` does, such as `#,##0.0," kB"` for 18100 and "18.1 kB". It is "General"
/// where `text` does not show that number.
std::string numberFormat(double number, std::string_view text);

} // namespace npuscope::office
