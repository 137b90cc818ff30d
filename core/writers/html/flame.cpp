#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/html/bodies.h"
#include "core/writers/html/markup.h"

#include <fmt/format.h>

namespace npuscope::html {
namespace {

/// One span, or a run of neighbours that are drawn as one.
struct FlameBox {
    FlameSpan span;
    std::size_t count = 1;
};

using FlameRows = std::vector<std::vector<FlameBox>>;

/// A span narrower than `least` joins the box before it, for as long as that ends within `least` of its start.
std::vector<FlameBox> foldedRow(const std::vector<FlameSpan>& row, double least)
{
    std::vector<FlameBox> boxes;
    for (const auto& span : row) {
        if (!boxes.empty() && span.end - boxes.back().span.start < least) {
            boxes.back().span.end = span.end;
            ++boxes.back().count;
        } else {
            boxes.push_back({span});
        }
    }
    return boxes;
}

/// A box with its tooltip takes some 400 bytes, so a chart of any size comes to a few hundred kilobytes.
FlameRows foldedRows(const FlameChart& chart)
{
    constexpr std::size_t mostBoxes = 800;
    constexpr int mostRounds = 20;
    FlameRows rows;
    double least = 0;
    for (int round = 0; round < mostRounds; ++round) {
        rows.clear();
        std::size_t count = 0;
        for (const auto& row : chart.rows)
            count += rows.emplace_back(foldedRow(row, least)).size();
        if (count <= mostBoxes)
            break;
        least = least == 0 ? chart.extent() / 4000 : 1.5 * least;
    }
    return rows;
}

std::string amountText(double amount, const std::string& unit)
{
    return (amount < 1e4 ? formatBrief(amount) : formatCompact(amount)) + " " + unit;
}

std::string boxMarkup(const FlameBox& box, const FlameChart& chart, const PageStyle& style)
{
    // Narrower boxes would make the way past the chart by keyboard too long.
    constexpr double leastShareForTabStop = 0.02;
    // The style sheet shows an amount only in a box that is wide enough for all of it.
    constexpr std::size_t longestShortAmount = 8;
    const auto& item = chart.items[box.span.item];
    const double start = box.span.start / chart.extent();
    const double end = box.span.end / chart.extent();
    const auto amount = amountText(box.span.end - box.span.start, chart.unit);
    const auto label = box.count > 1 ? formatCounted(box.count, "small part") : item.label;
    return fmt::format(
        R"(<button class="box{}" style="--start:{:.7f};--end:{:.7f};{}"{}{}><b{}>{}</b><small{}>{}</small></button>)",
        item.hatched ? " hatched" : "", start, end, paint(item.meaning, style),
        end - start < leastShareForTabStop ? R"( tabindex="-1")" : "",
        tooltip(box.count > 1 ? joined({label, amount}, "\n") : item.tooltip),
        label.starts_with('#') ? R"( class="numbered")" : "", escaped(label),
        amount.size() > longestShortAmount ? R"( class="wide")" : "", escaped(amount));
}

} // namespace

std::string chartMarkup(const std::shared_ptr<const FlameChart>& chart, const PageStyle& style)
{
    if (!(chart->extent() > 0))
        return {};
    std::string rows;
    for (const auto& row : foldedRows(*chart)) {
        if (row.empty())
            continue;
        rows += R"(<div class="flame-row">)";
        for (const auto& box : row)
            rows += boxMarkup(box, *chart, style);
        rows += "</div>";
    }
    return fmt::format(R"(<div class="flame"><div class="tools"><output>Click or tap a box to zoom in.</output>)"
                       R"(<button class="reset" disabled>Show all</button></div>{}</div>)",
                       rows);
}

} // namespace npuscope::html
