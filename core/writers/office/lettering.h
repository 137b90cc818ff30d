#pragma once

#include <string>
#include <string_view>

/// Text made safe for XML, and measured as Arial sets it. Lengths are in points.
namespace npuscope::office {

struct Font {
    double size = 12;
    bool bold = false;
    bool italic = false;

    double lineHeight() const { return 1.2 * size; }
};

/// One line of valid UTF-8 with at most `longest` characters, all of which XML allows.
std::string legible(std::string_view text, std::size_t longest = 32000);
/// Legible, for an element's content or an attribute's value.
std::string escaped(std::string_view text);

/// With no-break spaces between numbers and their units, and before a short last word.
std::string withoutStrayWords(std::string_view text);

/// Errs on the wide side.
double widthOf(std::string_view text, const Font& font);
int lineCount(std::string_view text, const Font& font, double width);
/// Legible, and elided in the middle if it would wrap to more than `lines`. No number is cut in two.
std::string fitted(std::string_view text, const Font& font, double width, int lines = 1);

} // namespace npuscope::office
