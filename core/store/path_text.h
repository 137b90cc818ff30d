#pragma once

#include <string>
#include <string_view>

/// A file's name is any bytes, while JSON and the window hold Unicode.
namespace npuscope {

/// `bytes` as they come back from a JSON file: with U+FFFD for what is not UTF-8.
std::string asStoredText(std::string_view bytes);

/// In ASCII, with "%E9" for each other byte and for "%".
std::string percentEncoded(std::string_view bytes);
/// The reverse. A "%" without two hexadecimal digits stands for itself.
std::string percentDecoded(std::string_view text);

} // namespace npuscope
