#include "core/writers/html/page.h"

#include "core/text/strings.h"
#include "core/writers/html/bodies.h"
#include "core/writers/html/markup.h"

#include <QCryptographicHash>
#include <fmt/format.h>

#include <utility>

namespace npuscope {

namespace embedded {
std::string_view pageScript();
std::string_view pageStyleSheet();
} // namespace embedded

namespace html {
namespace {

/// Nothing is loaded or sent, and no script runs but the page's own. Charts are placed by style attributes.
std::string securityPolicy()
{
    const auto script = embedded::pageScript();
    const auto hash =
        QCryptographicHash::hash(QByteArrayView(script.data(), std::ssize(script)), QCryptographicHash::Sha256);
    return fmt::format("default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src data:; "
                       "base-uri 'none'; form-action 'none'",
                       hash.toBase64().toStdString());
}

std::string colourVariables(const PageStyle& style)
{
    return fmt::format(":root{{--window:#{:06x};--panel:#{:06x};--text:#{:06x};--muted:#{:06x};--line:#{:06x};"
                       "--accent:#{:06x};--warning:#{:06x}}}\n",
                       style.window, style.panel, style.text, style.muted, style.line, style.accent, style.warning);
}

std::string notesMarkup(const std::string& notes)
{
    std::string paragraphs;
    for (const auto line : lines(notes))
        paragraphs += textElement("p", "", line);
    if (paragraphs.empty())
        return {};
    return R"(<details class="notes"><summary>Evidence and caveats</summary>)" + paragraphs + "</details>";
}

class Chapters {
public:
    explicit Chapters(const PageStyle& style)
        : m_style(style)
    {
    }

    std::string menu;
    std::string text;

    void add(const PageChapter& chapter)
    {
        std::string sections;
        for (const auto& section : chapter.sections)
            sections += sectionMarkup(section);
        if (sections.empty())
            return;
        const auto id = fmt::format("chapter-{}", ++m_count);
        menu += fmt::format(R"(<a href="#{}">{}</a>)", id, escaped(chapter.title));
        text += fmt::format("<section id=\"{}\">{}{}\n{}</section>\n", id, textElement("h2", "", chapter.title),
                            textElement("p", "introduction", chapter.introduction), sections);
    }

private:
    std::string sectionMarkup(const PageSection& section)
    {
        std::string cards;
        m_lastFooter.clear();
        for (const auto& card : section.cards)
            cards += cardMarkup(card);
        if (cards.empty() || section.heading.empty())
            return cards;
        return fmt::format("<details class=\"fold\"{}><summary>{} {}</summary>\n{}</details>\n",
                           section.isFolded ? "" : " open", textElement("strong", "", section.heading),
                           textElement("span", "", section.aside), cards);
    }

    std::string cardMarkup(const Slide& card)
    {
        const auto body = bodyMarkup(card);
        if (body.empty())
            return {};
        const auto& figure = card.figure;
        const bool isSameSource = std::exchange(m_lastFooter, figure.footer) == figure.footer;
        return fmt::format("<article>{}{}{}{}{}{}</article>\n", textElement("h3", "", figure.title),
                           textElement("p", "subtitle", figure.subtitle), body,
                           textElement("p", "warning", figure.warning), notesMarkup(card.notes),
                           textElement("p", "source", isSameSource ? "" : figure.footer));
    }

    std::string bodyMarkup(const Slide& card)
    {
        if (const auto* table = std::get_if<Table>(&card.body))
            return tableMarkup(*table);
        if (const auto* statements = std::get_if<Statements>(&card.body))
            return statementsMarkup(*statements);
        const auto chart = std::visit(
            [&]<typename Chart>(const Chart& each) -> std::string {
                if constexpr (std::is_same_v<Chart, NoChart>)
                    return {};
                else
                    return chartMarkup(each, m_style);
            },
            card.figure.chart);
        if (chart.empty())
            return {};
        return legendMarkup(card.figure.legend) + chart;
    }

    std::string legendMarkup(const std::vector<LegendEntry>& legend) const
    {
        std::string entries;
        for (const auto& entry : legend)
            entries +=
                fmt::format(R"(<li><i class="swatch{}" style="{}"></i>{}</li>)", entry.hatched ? " hatched" : "",
                            paint(entry.hatched ? Meaning::Whole : entry.meaning, m_style), escaped(entry.label));
        return entries.empty() ? "" : R"(<ul class="legend">)" + entries + "</ul>";
    }

    const PageStyle& m_style;
    int m_count = 0;
    std::string m_lastFooter;
};

} // namespace
} // namespace html

std::string writePage(const PageContent& content, const PageStyle& style)
{
    html::Chapters chapters(style);
    for (const auto& chapter : content.chapters)
        chapters.add(chapter);
    const auto& cover = content.cover;
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{colours}{styleSheet}</style>
</head>
<body>
<header><h1>{title}</h1>{subtitle}{source}</header>
<nav aria-label="Chapters">{menu}</nav>
<main>
{chapters}</main>
<footer><p>Hatched shapes and figures in italics were not measured, and * marks an assumed clock.
<span class="on-screen">Point at a figure, or tap it, to see where it came from.</span></p>
<p>Made with npuscope {version}</p></footer>
<script>{script}</script>
</body>
</html>
)",
                       fmt::arg("policy", html::securityPolicy()), fmt::arg("title", html::escaped(cover.title)),
                       fmt::arg("colours", html::colourVariables(style)),
                       fmt::arg("styleSheet", embedded::pageStyleSheet()),
                       fmt::arg("subtitle", html::textElement("p", "subtitle", cover.subtitle)),
                       fmt::arg("source", html::textElement("p", "source", cover.footer)),
                       fmt::arg("menu", chapters.menu), fmt::arg("chapters", chapters.text),
                       fmt::arg("version", NPUSCOPE_VERSION), fmt::arg("script", embedded::pageScript()));
}

} // namespace npuscope
