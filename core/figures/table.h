#pragma once

#include "core/run/layer.h"
#include "core/run/metrics.h"
#include "core/run/npu_spec.h"

namespace npuscope {

struct Cell {
    std::string text;
    /// What it sorts by, when it is a number.
    std::optional<double> number;
    Origin origin = Origin::Measured;
    /// The origin, or why there is no value.
    std::string tooltip;

    bool operator==(const Cell&) const = default;
};

struct Column {
    std::string title;
    std::string unit;
    std::string tooltip;
    bool isNumeric = false;
    /// Source code, whose indentation matters. It must be the last column.
    bool isCode = false;

    bool operator==(const Column&) const = default;
};

struct Row {
    /// What selecting the row selects.
    std::string key;
    std::vector<Cell> cells;
    bool isTotal = false;

    bool operator==(const Row&) const = default;
};

/// A table as the window shows it and the text report prints it. All texts are plain text.
struct Table {
    std::vector<Column> columns;
    std::vector<Row> rows;

    bool operator==(const Table&) const = default;
};

/// For a page too narrow for them. A title that it lacks is passed over.
Table withoutColumns(Table table, const std::vector<std::string>& titles);

Column metricColumn(MetricName name, ExternalMemory memory = ExternalMemory::Unknown);
Cell metricCell(const Metrics& metrics, MetricName name);
Cell textCell(std::string text);
/// Its label, with its tensor's name as the tooltip.
Cell layerCell(const Layer& layer);

} // namespace npuscope
