#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Small pieces of English.
namespace npuscope {

/// "a 59.9 ms", "an 83.6 ms": the article that goes with a text that starts with a number.
std::string withArticle(const std::string& number);

/// "a", "a and b", "a, b and c"; past `most` items, "a, b and 3 more".
std::string inWords(std::vector<std::string> items, std::size_t most = 3);

/// Each with its full stop.
std::vector<std::string> sentencesOf(std::string_view text);

} // namespace npuscope
