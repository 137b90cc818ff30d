#include "core/writers/html/markup.h"

#include "core/text/strings.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::html {
namespace {

/// Keeps a line from breaking between a number and its unit.
std::string withUnitsAttached(const std::string& markup)
{
    static const QRegularExpression quantity(QStringLiteral(R"((\d (?:%|(?:ms|FPS|[kMG]B)\b)))"));
    return QString::fromStdString(markup)
        .replace(quantity, QStringLiteral(R"(<span class="whole">\1</span>)"))
        .toStdString();
}

} // namespace

std::string escaped(std::string_view text)
{
    // The name of a fused layer can run to many kilobytes.
    constexpr std::size_t longestLine = 1500;
    std::string markup;
    for (const auto line : split(text, '\n')) {
        markup += markup.empty() ? "" : "\n";
        for (const char character : printable(line.substr(0, longestLine))) {
            if (contains("&<>\"'", {&character, 1}))
                markup += fmt::format("&#{};", static_cast<int>(character));
            else
                markup += character;
        }
        markup += line.size() > longestLine ? "…" : "";
    }
    return markup;
}

std::string textElement(std::string_view tag, std::string_view className, std::string_view text)
{
    if (text.empty())
        return {};
    const auto content = withUnitsAttached(escaped(text));
    if (className.empty())
        return fmt::format("<{0}>{1}</{0}>", tag, content);
    return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, className, content);
}

std::string tooltip(std::string_view text)
{
    return text.empty() ? "" : fmt::format(R"( title="{}")", escaped(text));
}

std::string percent(double fraction)
{
    return fmt::format("{:g}%", std::isnan(fraction) ? 0 : std::round(1e4 * std::clamp(fraction, 0.0, 1.0)) / 100);
}

std::string paint(Meaning meaning, const PageStyle& style)
{
    return fmt::format("--fill:#{:06x};--ink:#{:06x}", style.colourOf(meaning), style.inkOf(meaning));
}

} // namespace npuscope::html
