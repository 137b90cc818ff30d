#pragma once

#include "core/writers/office/page.h"

/// Each fills `room` on copies of a page that has its captions already. A chart without data gives no page.
namespace npuscope::office {

using Legend = std::vector<LegendEntry>;

Pages pagesOf(const Page& page, const Box& room, const BarChart& chart, const Legend& legend);
Pages pagesOf(Page page, const Box& room, const LineChart& chart, const Legend& legend);
Pages pagesOf(Page page, const Box& room, const SeriesChart& chart, const Legend& legend);
Pages pagesOf(Page page, const Box& room, const ScatterChart& chart, const Legend& legend);
Pages pagesOf(Page page, const Box& room, const Histogram& chart, const Legend& legend);
Pages pagesOf(Page page, const Box& room, const StripChart& chart, const Legend& legend);
Pages pagesOf(Page page, const Box& room, const FlameChart& chart);
Pages pagesOf(Page page, const Box& room, const GraphChart& chart);
Pages pagesOf(const Page& page, const Box& room, const Table& table);
Pages pagesOf(const Page& page, const Box& room, const Statements& statements);

/// How many of `count` rows go on each page, so that the pages are equally full.
inline std::size_t rowsPerPage(std::size_t count, double room, double rowHeight)
{
    const auto most = static_cast<std::size_t>(std::max(1.0, room / rowHeight));
    const auto pages = std::max<std::size_t>(1, (count + most - 1) / most);
    return std::max<std::size_t>(1, (count + pages - 1) / pages);
}

} // namespace npuscope::office
