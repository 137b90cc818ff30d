#pragma once

#include <string>
#include <string_view>

/// From a user's file to text that a reader can take.
namespace npuscope {

/// The byte-order mark that UTF-16 text has or should have had; empty for anything else.
std::string_view utf16MarkOf(std::string_view bytes);

/// plainText(), less the time stamp that a terminal or a logger put before each line. Lines keep their numbers.
/// Throws BadInput past the line limit.
std::string importedText(std::string_view bytes);

/// The second half of importedText(), for plain text that follows `earlierLines`. Returns the number of its lines.
std::size_t dropTimeStamps(std::string& text, std::size_t earlierLines);

/// These throw BadInput past their limit.
void checkSampleCount(std::size_t count);
void checkNesting(std::size_t depth, const std::string& what);
void checkYamlLimits(const std::string& text, const std::string& what);

} // namespace npuscope
