#include "core/accelerators/tidl/analysis.h"
#include "core/analysis/statistics.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

namespace npuscope {
namespace {

using Tables = std::span<const TidlTable>;

double listedCycles(const TidlTable& table)
{
    double cycles = 0;
    for (const auto& row : table.rows)
        cycles += row.cycles;
    return cycles;
}

bool haveSameLayers(const TidlTable& first, const TidlTable& second)
{
    return std::ranges::equal(first.rows, second.rows, {}, &TidlRow::layer, &TidlRow::layer);
}

/// Tables carry no name, so the number in one inference is the period with which they repeat. Subgraphs with the same
/// layer indexes look alike, which `expected` settles. 0 when they do not repeat as one model's would.
std::size_t tablesPerInference(Tables tables, std::size_t expected)
{
    constexpr std::size_t mostSubgraphs = 128;
    const auto repeatsWith = [&](std::size_t period) {
        return std::equal(tables.begin() + static_cast<std::ptrdiff_t>(period), tables.end(), tables.begin(),
                          haveSameLayers);
    };
    if (expected > 0 && expected <= tables.size() && repeatsWith(expected))
        return expected;
    for (std::size_t period = 1; period <= std::min(tables.size(), mostSubgraphs); ++period) {
        const auto one = tables.first(period);
        if (repeatsWith(period))
            return 2 * period <= tables.size() || std::ranges::adjacent_find(one, haveSameLayers) == one.end() ? period
                                                                                                               : 0;
    }
    return 0;
}

/// Of the subgraphs that have all of the table's layers, the one that leaves fewest over, and of those the first.
std::optional<TidlSubgraph> takeSubgraphOf(const TidlTable& table, std::vector<TidlSubgraph>& unused)
{
    const auto leftOver = [&](const TidlSubgraph& subgraph) {
        std::set<int> executing;
        for (const auto& [index, layer] : subgraph.layers) {
            if (!layer.isData)
                executing.insert(index);
        }
        for (const auto& row : table.rows) {
            if (!subgraph.layers.contains(row.layer))
                return SIZE_MAX;
            executing.erase(row.layer);
        }
        return executing.size();
    };
    const auto best = std::ranges::min_element(unused, {}, leftOver);
    if (best == unused.end() || leftOver(*best) == SIZE_MAX)
        return std::nullopt;
    auto subgraph = std::move(*best);
    unused.erase(best);
    return subgraph;
}

/// The mean of a figure that every run must have.
class MeanFigure {
public:
    void add(const std::optional<double>& figure)
    {
        m_sum += figure.value_or(0);
        m_isPrinted = m_isPrinted && figure;
        ++m_count;
    }
    Value value() const
    {
        return m_isPrinted ? Value::measured(m_sum / m_count) : Value::unavailable("this runtime does not print it");
    }

private:
    double m_sum = 0;
    double m_count = 0;
    bool m_isPrinted = true;
};

struct MeanRow {
    MeanFigure cycles;
    MeanFigure kernelCycles;
    MeanFigure ddrBytes;
};

/// Every `stride`th table, which are the runs of one subgraph.
struct SubgraphRuns {
    Tables tables;
    std::size_t stride = 1;

    Value mean(std::optional<double> TidlTable::*figure) const
    {
        MeanFigure all;
        for (std::size_t index = 0; index < tables.size(); index += stride)
            all.add(tables[index].*figure);
        return all.value();
    }

    std::vector<MeanRow> meanRows() const
    {
        std::vector<MeanRow> means(tables[0].rows.size());
        for (std::size_t index = 0; index < tables.size(); index += stride) {
            for (std::size_t position = 0; position < means.size(); ++position) {
                const auto& row = tables[index].rows[position];
                means[position].cycles.add(row.cycles);
                means[position].kernelCycles.add(row.kernelCycles);
                means[position].ddrBytes.add(row.ddrBytes);
            }
        }
        return means;
    }
};

SubgraphProfile averageSubgraph(const SubgraphRuns& runs, const std::optional<TidlSubgraph>& names, std::size_t number)
{
    SubgraphProfile profile{
        {.name = fmt::format("Subgraph {}", number), .type = "TIDL", .detail = names ? names->name : ""}};
    Value listed = Value::zero();
    const auto means = runs.meanRows();
    for (std::size_t position = 0; position < means.size(); ++position) {
        const int index = runs.tables[0].rows[position].layer;
        const auto info = names ? names->layers.at(index) : TidlLayerInfo{.name = fmt::format("Layer {}", index)};
        const auto& mean = means[position];
        Layer layer{.name = info.name, .type = info.type, .detail = describeShape(info.outputShape)};
        layer.metrics.set(metric::opCycles, mean.cycles.value());
        layer.metrics.set(metric::layerIndex, Value::measured(index));
        if (info.isMultiCore)
            layer.metrics.set(metric::macCount,
                              Value::unavailable("the model is split over cores, and the cycles are one core's"));
        else
            layer.metrics.set(metric::macCount,
                              info.macs ? Value::measured(*info.macs)
                                        : Value::unavailable("it takes the subgraph's netLog.txt"));
        layer.metrics.set(metric::kernelCycles, mean.kernelCycles.value());
        layer.metrics.set(metric::systemDdrBytes, mean.ddrBytes.value());
        listed = listed + layer.metrics[metric::opCycles];
        profile.layers.push_back(std::move(layer));
    }
    const auto network = runs.mean(&TidlTable::networkCycles);
    const auto closingSum = runs.mean(&TidlTable::sumOfCycles);
    const auto sum = closingSum ? closingSum : network;
    // The stated sum and the rows' sum are both means, so a difference below 0.001 cycles is only rounding.
    profile.unlistedCycles = sum && std::abs(*sum - *listed) > 1e-3 ? sum - listed : Value::zero();
    auto& metrics = profile.node.metrics;
    metrics.set(metric::opCycles, listed + profile.unlistedCycles);
    if (network)
        metrics.set(metric::networkCycles, network);
    metrics.set(metric::copyInTime, runs.mean(&TidlTable::copyInMicroseconds) / 1000);
    metrics.set(metric::processTime, runs.mean(&TidlTable::processMicroseconds) / 1000);
    metrics.set(metric::copyOutTime, Value::unavailable("printing the layer table inflates it"));
    return profile;
}

void warnOfUnevenRuns(Result& result, Tables tables, std::size_t period)
{
    for (std::size_t index = period; index < tables.size(); ++index) {
        const double ratio = listedCycles(tables[index]) / listedCycles(tables[index % period]);
        if (ratio > 5 || ratio < 0.2) {
            result.findings.push_back(
                {finding::countsVary, Severity::Warning,
                 "Tables that were taken for runs of one subgraph differ more than fivefold. They may be of different "
                 "subgraphs or models: give the model's folder (--layer-info)."});
            return;
        }
    }
}

void addCycleSpread(Result& result, Tables tables, std::size_t period)
{
    std::vector<double> totals(tables.size() / period);
    for (std::size_t index = 0; index < totals.size() * period; ++index)
        totals[index / period] += listedCycles(tables[index]);
    if (totals.size() > 1)
        result.metrics.set(metric::npuCyclesStddev, Value::measured(standardDeviation(totals)));
}

/// Without a closing sum, the network's cycles are the subgraph's whole, and the layers are checked against that.
void warnOfOtherNetworkCycles(Result& result, const Layer& subgraph)
{
    const auto& network = subgraph.metrics[metric::networkCycles];
    const auto& sum = subgraph.metrics[metric::opCycles];
    if (network && std::abs(*network - sum.orZero()) > 0.01 * *network)
        result.findings.push_back({finding::layersMissTotal, Severity::Warning,
                                   fmt::format("{} has {} network cycles, but the sum of its layer cycles is {}. Times "
                                               "and shares are of that sum.",
                                               subgraph.name, formatNumber(*network), formatNumber(sum.orZero()))});
}

/// The whole tables of a pass. One that the end of a log cut short is left out.
Tables wholeTables(Result& result, const TidlText& text)
{
    Tables tables = text.tables;
    if (text.firstDamagedLine > 0)
        result.findings.push_back(
            {finding::damagedLines, Severity::Warning,
             fmt::format("Line {} starts like a row of layer cycles but cannot be read.", text.firstDamagedLine)});
    if (text.columnProblem)
        result.findings.push_back(findingOf(*text.columnProblem, Severity::Warning));
    const auto& last = tables.back();
    const bool isCut = last.rows.empty()
        || (tables.size() > 1 && !last.sumOfCycles
            && (tables[0].sumOfCycles
                || (std::ranges::none_of(tables.first(tables.size() - 1),
                                         [&](const TidlTable& table) { return haveSameLayers(table, last); }))));
    // A closing sum below half of the rows' sum has lost digits, so that table counts as cut short too.
    const double listed = listedCycles(last);
    if (isCut || (tables.size() > 1 && last.sumOfCycles.value_or(listed) < listed / 2)) {
        result.findings.push_back({finding::logCutShort, Severity::Info,
                                   "The last table of layer cycles is cut short, so its run is left out."});
        return tables.first(tables.size() - 1);
    }
    if (!last.sumOfCycles && !last.networkCycles && tables.size() == 1)
        result.findings.push_back(
            {finding::tableUnclosed, Severity::Warning,
             "The table of layer cycles has no closing sum, so layers may be missing from its end."});
    return tables;
}

} // namespace

std::vector<SubgraphProfile> profileSubgraphs(Result& result, const Run& run)
{
    const auto& [board, artifacts, passes, loadTimes] = tidlState(run);
    const auto pass =
        std::ranges::find_if(passes, [](const TidlPass& candidate) { return !candidate.text.tables.empty(); });
    if (pass == passes.end() || !artifacts) {
        if (std::ranges::any_of(run.passes, [](const Pass& other) {
                return other.kind == PassKind::Layers && other.done["outcome"].text() == "ok";
            }))
            result.findings.push_back(
                {finding::noTrace, Severity::Warning,
                 "The runtime printed no table of layer cycles. Some SDKs print it on the C7x: save the output of "
                 "/opt/vision_apps/vx_app_arm_remote_log.out during a run, and open that."});
        return {};
    }
    auto tables = wholeTables(result, pass->text);
    auto unused = artifacts->subgraphs();
    const bool hasNames = !unused.empty();
    const auto offload = offloadOf(run);
    const auto expected = offload ? offload->subgraphs : unused.size();
    const bool hasEmptyTable = std::ranges::any_of(tables, [](const TidlTable& table) { return table.rows.empty(); });
    const auto period = hasEmptyTable ? 0 : tablesPerInference(tables, expected);
    if (period == 0) {
        result.findings.push_back({finding::tablesDiffer, Severity::Error,
                                   tables.empty()
                                       ? "There is no whole table of layer cycles. Save the output to its end."
                                       : "The tables of layer cycles do not repeat as one model's do: lines are lost, "
                                         "or several models are mixed. Save one model's whole output to a file."});
        return {};
    }
    // The first run is slower. A board's layers pass has left it out already.
    const std::size_t skipped = run.source == RunSource::Log && tables.size() >= 2 * period ? period : 0;
    const auto runs = (tables.size() - skipped) / period;
    result.metrics.set(metric::traceCount, Value::measured(static_cast<double>(runs)));
    if (run.source == RunSource::Log)
        result.metrics.set(metric::samples, Value::measured(static_cast<double>(runs)));
    if (run.source == RunSource::Log && skipped == 0)
        result.findings.push_back(
            {finding::singleRun, Severity::Info,
             "The file holds a single run. If that was the model's first, its cycles are too high."});

    if (period < expected)
        result.findings.push_back(
            {finding::subgraphsMissing, Severity::Error,
             fmt::format("The model has {} subgraphs, and there are layer cycles for only {}, so the totals are not "
                         "the model's. Open the whole log, not one subgraph's perf.csv.",
                         expected, period)});
    warnOfUnevenRuns(result, tables.subspan(skipped), period);
    addCycleSpread(result, tables.subspan(skipped), period);

    std::vector<SubgraphProfile> profiles;
    std::size_t unnamed = 0;
    for (std::size_t position = 0; position < period; ++position) {
        const auto names = takeSubgraphOf(tables[position], unused);
        unnamed += names ? 0 : 1;
        profiles.push_back(
            averageSubgraph({tables.subspan(skipped + position, (runs - 1) * period + 1), period}, names, position));
        warnOfOtherNetworkCycles(result, profiles.back().node);
    }
    if (unnamed > 0)
        result.findings.push_back(
            {finding::layersUnnamed, hasNames ? Severity::Warning : Severity::Info,
             fmt::format("The layers of {} have no names: {}. Give the model's folder, or each subgraph's "
                         "layer_info.txt (--layer-info).",
                         formatCounted(unnamed, "subgraph"),
                         hasNames ? "no layer_info.txt has their indexes" : "there is no layer_info.txt")});
    return profiles;
}

} // namespace npuscope
