// A run file may hold any metrics and lack any others. Nothing that reads a result may assume one from another.

#include "core/accelerators/ethos/pmu_events.h"
#include "core/figures/application_figures.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/frame_figure.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/memory_figures.h"
#include "core/figures/npu_tables.h"
#include "core/figures/pipeline_figures.h"
#include "core/figures/system_figures.h"
#include "core/figures/tables.h"
#include "core/run/metric_definitions.h"
#include "core/session/run_file.h"
#include "core/writers/deck.h"
#include "tests/support/support.h"
#include "ui/charts/report_export.h"

#include <QRegularExpression>

#include <random>
#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Each word that the core's source quotes and that has a definition, and the PMU events that runs count by default.
std::vector<std::string> knownMetrics()
{
    std::set<std::string> names;
    const QRegularExpression quoted("\"([a-z0-9_]+)\"");
    for (const auto& file : filesUnder(NPUSCOPE_SOURCE "/core")) {
        for (const auto& match : quoted.globalMatch(QString::fromStdString(readFile(file)))) {
            if (const auto word = match.captured(1).toStdString(); !definitionOf(word).meaning.empty())
                names.insert(word);
        }
    }
    for (const int event : pmu::parseEvents("bus,mac,stalls"))
        names.insert(pmu::metricName(event));
    return {names.begin(), names.end()};
}

std::string bareRunFile(RunSource source, bool isC7x)
{
    // An empty name is how TI's data sheets are stored.
    return encode(runHeader("model", source, "target"))
        + encode(Event("accelerator", {{"name", isC7x ? "" : "ethos-u65-256"}})) + encode(endEvent());
}

std::vector<std::string> storedRunFiles()
{
    std::vector<std::string> files;
    std::ranges::transform(filesUnder(NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs"), std::back_inserter(files),
                           readFile);
    return files;
}

Metrics randomMetrics(const std::vector<std::string>& names, std::mt19937& random)
{
    constexpr std::array numbers{0.0, 0.5, 12.0, 80.0, 1e6, -12.0};
    constexpr std::array percentsSet{5U, 30U, 80U};
    const auto percentSet = percentsSet.at(random() % percentsSet.size());
    Metrics metrics;
    for (const auto& name : names) {
        if (random() % 100 >= percentSet)
            continue;
        const double number = numbers.at(random() % numbers.size());
        metrics.set(name, random() % 4 == 0 ? Value::unavailable("it was left out") : Value::measured(number));
    }
    return metrics;
}

void drawResult(const ResultPtr& result)
{
    for (const auto figure : {samplesFigure, histogramFigure, stallsFigure, estimateFigure, topLayersFigure,
                              layerDdrFigure, threadsFigure, pacingFigure})
        figure(result);
    for (const auto figure : {modelsFigure, trafficFigure, axiRatioFigure, systemDdrFigure, accuracyFigure})
        figure({result});
    for (const auto table : {countersTable, disagreementsTable, cpuOperatorsTable, systemTable, subgraphsTable})
        table(*result);
    using Kind = SystemSeries::Kind;
    for (const auto kind : {Kind::Load, Kind::Bandwidth, Kind::Temperature, Kind::Clock})
        systemFigure(result, kind);
    layersFigure(result);
    layersTable(*result);
    rooflineFigure({result}, result);
    modelsTable({result}, ColumnSet::All);
    loneBaselineFigure(*result);
    if (result->pipeline)
        elementsTable(*result);
}

void drawFrame(const FrameTime& frame)
{
    frameFigure(frame);
    whatIfFigure(frame, frame);
    frameTable(frame);
    gainsTable(frame);
    if (!frame.trace)
        return;
    frameStripFigure(frame, {});
    timelineFigure(frame, {});
    callsTable(*frame.trace);
    groupsTable(*frame.trace);
}

void drawComparison(const Comparison& comparison)
{
    comparisonFigure({comparison});
    comparisonTable({comparison});
    metricChangesTable(comparison);
    differenceFlameFigure(comparison);
    layerChangesTable(comparison);
}

/// Gives runs to all that reads them, and notes the first case that breaks each reader.
class Readers {
public:
    std::map<std::string, std::string> faults;
    std::size_t decks = 0;

    void read(const Run& run, const std::string& description)
    {
        const auto attempt = [&](const std::string& reader, const std::function<void()>& action) {
            try {
                action();
            } catch (const BadInput&) {
                // A refusal in words, such as of a deck without slides, is no fault.
            } catch (const std::exception& exception) {
                faults.emplace(reader, reader + ": " + exception.what() + ", with " + description);
            }
        };
        ResultPtr result;
        attempt("analysis", [&] { result = analyse(run); });
        if (!result) {
            faults.emplace("analysis", "analysis refuses " + description);
            return;
        }
        Report report{.results = {result}, .baseline = m_previous};
        attempt("figures", [&] { drawResult(result); });
        attempt("frame", [&] {
            auto stages = defaultFrame({result});
            stages.fps = 20;
            report.frame = result->application ? tracedFrame(result, {}, 30, {}) : analyseFrame(stages, {result});
            drawFrame(*report.frame);
        });
        attempt("advice", [&] {
            report.advice = advise({result}, report.frame);
            adviceTable(report.advice);
        });
        attempt("comparison", [&] { drawComparison(compare(m_previous ? m_previous : result, result)); });
        for (const auto& format : reportFormats()) {
            if (!format.isBinary)
                attempt(format.id, [&] { writeReport(report, format.id); });
        }
        attempt("slides", [&] { composeDeck(report); });
        // Packing takes most of the time, and reads only the slides and tables.
        if (m_count++ % 16 == 0) {
            attempt("xlsx", [&] { writeReport(report, "xlsx"); });
            attempt("pptx", [&] { decks += writeReport(report, "pptx").starts_with("PK") ? 1 : 0; });
            attempt("pdf", [&] { writeReport(report, "pdf"); });
        }
        m_previous = result;
    }

    std::string describeFaults() const
    {
        std::string text;
        for (const auto& fault : faults)
            text += fault.second.substr(0, 300) + "\n";
        return text;
    }

private:
    ResultPtr m_previous;
    std::size_t m_count = 0;
};

} // namespace

class TestSparseMetrics : public QObject {
    Q_OBJECT

    const std::vector<std::string> m_names = knownMetrics();

private slots:
    void eachMetricAlone()
    {
        QVERIFY(m_names.size() > 80);
        Readers readers;
        for (const auto& name : m_names) {
            for (const bool isC7x : {false, true}) {
                auto run = readRun(bareRunFile(RunSource::Report, isC7x));
                run.given.set(name, Value(12, Origin::Entered));
                readers.read(run, name);
            }
        }
        QVERIFY2(readers.faults.empty(), readers.describeFaults().c_str());
        QVERIFY(readers.decks > 0);
    }

    void randomSubsets()
    {
        auto bases = storedRunFiles();
        for (const auto source : {RunSource::Board, RunSource::Estimate, RunSource::Log, RunSource::Report,
                                  RunSource::System, RunSource::Application, RunSource::Pipeline})
            bases.insert(bases.end(), {bareRunFile(source, false), bareRunFile(source, true)});
        const auto rounds = std::max(8, qEnvironmentVariableIntValue("NPUSCOPE_TEST_ROUNDS")) * bases.size();
        Readers readers;
        for (std::size_t seed = 0; seed < rounds; ++seed) {
            std::mt19937 random(static_cast<unsigned>(seed));
            auto run = readRun(bases[seed % bases.size()]);
            run.given = randomMetrics(m_names, random);
            // Another tool's layers, or a pipeline's elements from a table.
            for (auto count = seed / bases.size() % 3; count > 0; --count)
                run.givenLayers.push_back(
                    {.name = "layer " + std::to_string(count), .metrics = randomMetrics(m_names, random)});
            readers.read(run, "seed " + std::to_string(seed));
        }
        QVERIFY2(readers.faults.empty(), readers.describeFaults().c_str());
        QVERIFY(readers.decks > 0);
    }
};

QTEST_MAIN(TestSparseMetrics)
#include "tst_sparse_metrics.moc"
