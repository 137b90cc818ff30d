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

RunEvents importOneBenchmark(const std::string& fileName, const std::string& text, std::size_t firstLine)
{
    const auto header = runHeader(benchmarkedModel(text, fileName), RunSource::Log, "benchmark_model log");
    auto events = importDelegateCounts(text);
    if (events.empty())
        events = {header, endEvent()};
    else
        events.front() = header;
    events.insert(events.end() - 1, Event("tool_output", {{"tool", "benchmark_model"}, {"line", firstLine}}, text));
    return events;
}

/// One run for each start of benchmark_model.
std::vector<RunEvents> importBenchmarkLog(const ImportedText& file)
{
    constexpr std::string_view start = "STARTING!";
    const auto text = file.errors.empty() ? file.text : file.errors + "\n" + file.text;
    std::vector<RunEvents> runs;
    std::size_t line = 1;
    for (std::size_t from = 0; from < text.size();) {
        const auto own = std::min(text.find(start, from), text.size());
        const auto next = std::min(text.find(start, own + 1), text.size());
        const auto part = text.substr(from, next - from);
        runs.push_back(importOneBenchmark(file.path.stem(), part, line));
        line += static_cast<std::size_t>(std::ranges::count(part, '\n'));
        from = next;
    }
    return runs;
}

Importer benchmarkImporter()
{
    const auto foldOutput = [](Run& run, const Event& event) {
        foldBenchmarkLog(run, event.payload, static_cast<std::size_t>(std::max(1, event["line"].smallInteger())));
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
            importerOf({"onnxruntime", "ONNX Runtime profile", RunSource::Log, looksLikeOrtProfile, foldOrtProfile})};
        for (const auto* family : acceleratorFamilies())
            std::ranges::move(family->importers(), std::back_inserter(list));
        std::ranges::stable_sort(list, {}, &Importer::precedence);
        return list;
    }();
    return all;
}

} // namespace npuscope
