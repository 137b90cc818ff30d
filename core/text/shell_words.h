#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// Splits as a shell does, by spaces, quotes and backslashes, and expands nothing. Throws BadInput for an open quote.
std::vector<std::string> splitWords(std::string_view text);

/// The reverse, with quotes only where they are needed.
std::string joinWords(const std::vector<std::string>& words);

/// `text` as one word of a shell command.
std::string shellQuoted(std::string_view text);

} // namespace npuscope
