#include "core/store/path_text.h"

#include "core/events/json.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {

std::string asStoredText(std::string_view bytes)
{
    return Json::parse(Json(bytes).dump()).text();
}

std::string percentEncoded(std::string_view bytes)
{
    std::string text;
    for (const char character : bytes) {
        const auto byte = static_cast<unsigned char>(character);
        text += byte >= 0x80 || character == '%' ? fmt::format("%{:02X}", byte) : std::string(1, character);
    }
    return text;
}

std::string percentDecoded(std::string_view text)
{
    std::string bytes;
    while (!text.empty()) {
        const auto byte = text[0] == '%' && text.size() >= 3 ? parseCount(text.substr(1, 2), 16) : std::nullopt;
        bytes += byte ? static_cast<char>(*byte) : text[0];
        text.remove_prefix(byte ? 3 : 1);
    }
    return bytes;
}

} // namespace npuscope
