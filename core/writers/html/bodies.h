#pragma once

#include "core/writers/html/page.h"

/// What a card holds. Shapes are placed in percent and text is ordinary text, so that it keeps its size on a phone.
namespace npuscope::html {

std::string chartMarkup(const BarChart& chart, const PageStyle& style);
std::string chartMarkup(const std::shared_ptr<const FlameChart>& chart, const PageStyle& style);
std::string chartMarkup(const std::shared_ptr<const GraphChart>& chart, const PageStyle& style);
std::string chartMarkup(const LineChart& chart, const PageStyle& style);
std::string chartMarkup(const SeriesChart& chart, const PageStyle& style);
std::string chartMarkup(const StripChart& chart, const PageStyle& style);
std::string chartMarkup(const Histogram& chart, const PageStyle& style);
std::string chartMarkup(const ScatterChart& chart, const PageStyle& style);
std::string chartMarkup(const Roofline& chart, const PageStyle& style);

std::string tableMarkup(const Table& table);
std::string statementsMarkup(const Statements& statements);

} // namespace npuscope::html
