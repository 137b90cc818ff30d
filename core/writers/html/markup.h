#pragma once

#include "core/writers/html/page.h"

/// The pieces that all of a page is made of. Users' text enters the page through these alone.
namespace npuscope::html {

/// For an element's content or a quoted attribute. Line breaks are kept, and other control characters are not.
std::string escaped(std::string_view text);

/// `<tag class="…">text</tag>`, or nothing for an empty text.
std::string textElement(std::string_view tag, std::string_view className, std::string_view text);

/// ` title="…"`, or nothing. The script shows it as a tooltip, for a finger as well as for a mouse.
std::string tooltip(std::string_view text);

/// "12.5%" for 0.125. It stays within 0 and 100 %, whatever it is given.
std::string percent(double fraction);

/// The declarations of `--fill` and `--ink`, for a style attribute.
std::string paint(Meaning meaning, const PageStyle& style);

} // namespace npuscope::html
