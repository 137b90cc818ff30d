#pragma once

#include <string>
#include <string_view>

/// From a user's file to text that a reader can take.
namespace npuscope {

/// `text` without colour codes, and with a line feed for each carriage return that ends a line on its own.
std::string withoutTerminalCodes(std::string_view text);

/// plainText(), less the time stamp that a terminal or a logger put before each line. Lines keep their numbers.
/// Throws BadInput past the line limit.
std::string importedText(std::string_view bytes);

/// Removes the time stamps from plain text and returns the number of its lines. `earlierLines` is how many lines of
/// the file come before it. Throws BadInput past the line limit.
std::size_t dropTimeStamps(std::string& text, std::size_t earlierLines);

/// These throw BadInput past their limit.
void checkSampleCount(std::size_t count);
void checkNesting(std::size_t depth, const std::string& what);
void checkYamlLimits(const std::string& text, const std::string& what);

} // namespace npuscope
