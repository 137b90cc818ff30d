#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Small text helpers. None of them depends on the locale.
namespace npuscope {

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);
bool contains(std::string_view text, std::string_view part);
/// What follows the first `marker`, if there is one.
std::optional<std::string_view> after(std::string_view text, std::string_view marker);
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> words(std::string_view text);
/// Lines without their LF or CRLF.
std::vector<std::string_view> lines(std::string_view text);
/// Empty parts are left out.
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// `name`, or "name (2)" and so on if it is taken.
std::string uniqueName(const std::string& name, const std::vector<std::string>& taken);

/// The whole of `text`, less surrounding space, must be the number.
std::optional<std::uint64_t> parseCount(std::string_view text, int base = 10);
/// Likewise, and it must be finite.
std::optional<double> parseNumber(std::string_view text);

/// UTF-8 without a byte-order mark or terminal colour codes, from a file saved as UTF-8 or UTF-16.
std::string plainText(std::string_view bytes);
/// Whether it can drive a terminal, break a line, or change the direction of the text that follows.
bool isControl(char32_t character);
/// Such characters become spaces, and bytes that are not UTF-8 become U+FFFD.
std::string printable(std::string_view text);

} // namespace npuscope
