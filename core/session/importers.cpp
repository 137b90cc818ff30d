#include "core/session/importers.h"

#include "core/accelerators/accelerator.h"
#include "core/readers/ort_profile.h"
#include "core/readers/tool_output.h"

#include <algorithm>

namespace npuscope {
namespace {

/// A delegate prints its counts among the benchmark's lines. Empty if none did.
RunEvents importDelegateCounts(const std::string& text)
{
    for (const auto& importer : importers()) {
        if (importer.precedence != Precedence::Messages || !importer.recognises(text))
            continue;
        try {
            return importer.import({.path = "The log", .text = text}).at(0);
        } catch (const BadInput& failure) {
            if (failure.problem().code != finding::noCounts)
                throw;
        }
    }
    return {};
}

RunEvents importOneBenchmark(const Event& header, const LoggedRun& logged)
{
    auto events = importDelegateCounts(logged.text);
    if (events.empty())
        events = {header, endEvent()};
    else
        events.front() = header;
    events.insert(events.end() - 1, outputEvent("benchmark_model", logged));
    return events;
}

/// Standard error has a run's set-up, and so goes first, unless it has LiteRT's results.
std::string bothStreamsOf(const ImportedText& file)
{
    if (file.errors.empty())
        return file.text;
    return looksLikeLiteRtBenchmark(file.errors) ? file.text + "\n" + file.errors : file.errors + "\n" + file.text;
}

/// One run for each start of the benchmark.
std::vector<RunEvents> importBenchmarkLog(const ImportedText& file)
{
    const auto text = bothStreamsOf(file);
    const auto parts = splitBenchmarkLog(text);
    const auto headers = headersFor(parts, file.path.stem(),
                                    looksLikeLiteRtBenchmark(text) ? "LiteRT benchmark log" : "benchmark_model log");
    std::vector<RunEvents> runs;
    runs.reserve(parts.size());
    for (std::size_t index = 0; index < parts.size(); ++index)
        runs.push_back(importOneBenchmark(headers[index], parts[index]));
    return runs;
}

Importer benchmarkImporter()
{
    const auto foldOutput = [](Run& run, const Event& event) {
        foldBenchmarkLog(run, event.payload, firstLineOf(event));
    };
    return {.id = "benchmark_model",
            .precedence = Precedence::BenchmarkLog,
            .recognises = looksLikeBenchmarkLog,
            .import = importBenchmarkLog,
            .readsBothStreams = true,
            .foldOutput = foldOutput,
            .mayHold = mayHoldBenchmarkLog};
}

} // namespace

const std::vector<Importer>& importers()
{
    static const auto all = [] {
        std::vector list{
            benchmarkImporter(),
            importerOf({"onnxruntime", "ONNX Runtime profile", RunSource::Log, looksLikeOrtProfile, foldOrtProfile}),
            importerOfRepeated({"onnxruntime_perf_test", "onnxruntime_perf_test log", looksLikeOrtPerfTest,
                                splitOrtPerfTest, foldOrtPerfTest}),
            importerOf({"proctime", "GstShark log", RunSource::Pipeline, looksLikeProcTimeLog, foldProcTimeLog})};
        for (const auto* family : acceleratorFamilies())
            std::ranges::move(family->importers(), std::back_inserter(list));
        std::ranges::stable_sort(list, {}, &Importer::precedence);
        return list;
    }();
    return all;
}

} // namespace npuscope
