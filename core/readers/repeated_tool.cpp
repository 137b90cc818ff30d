#include "core/readers/repeated_tool.h"

#include "core/text/scan.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace npuscope {
namespace {

/// For each of one model's runs, the words that tell it from the others.
std::vector<std::string> differencesOf(const std::vector<const LoggedRun*>& runs)
{
    std::vector<std::string> labels(runs.size());
    for (std::size_t kind = 0; kind < runs[0]->setUp.size(); ++kind) {
        const auto isLikeFirst = [&](const LoggedRun* run) { return run->setUp.at(kind) == runs[0]->setUp[kind]; };
        if (std::ranges::all_of(runs, isLikeFirst))
            continue;
        for (std::size_t index = 0; index < runs.size(); ++index)
            labels[index] = joined({labels[index], runs[index]->setUp.at(kind)}, ", ");
    }
    std::map<std::string, std::size_t> uses;
    for (const auto& label : labels)
        ++uses[label];
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (uses[labels[index]] > 1)
            labels[index] = joined({labels[index], fmt::format("run {}", index + 1)}, ", ");
    }
    return labels;
}

} // namespace

std::vector<LoggedRun> cutBeforeLines(std::string_view text, const std::vector<std::size_t>& starts)
{
    std::vector<LoggedRun> runs;
    runs.reserve(starts.size() + 1);
    std::size_t firstLine = 1;
    for (const auto start : starts) {
        auto rest = text;
        for (auto number = firstLine; number < start; ++number)
            scan::takeLine(rest);
        runs.push_back({std::string(text.substr(0, text.size() - rest.size())), firstLine});
        text = rest;
        firstLine = start;
    }
    runs.push_back({std::string(text), firstLine});
    return runs;
}

std::vector<Event> headersFor(const std::vector<LoggedRun>& runs, const std::string& fileName, const std::string& title)
{
    const auto nameOf = [&](const LoggedRun& run) { return run.model.empty() ? fileName : run.model; };
    std::map<std::string, std::vector<const LoggedRun*>> byModel;
    for (const auto& run : runs)
        byModel[nameOf(run)].push_back(&run);
    std::map<const LoggedRun*, std::string> labels;
    for (const auto& [model, own] : byModel) {
        const auto differences = differencesOf(own);
        for (std::size_t index = 0; index < own.size(); ++index)
            labels[own[index]] = differences[index];
    }
    std::vector<Event> headers;
    headers.reserve(runs.size());
    // Tables have little room for a target, so the label takes the place of the title's last word.
    const auto tool = title.substr(0, title.rfind(" log"));
    for (const auto& run : runs) {
        const auto& label = labels[&run];
        headers.push_back(runHeader(nameOf(run), RunSource::Log, label.empty() ? title : joined({tool, label}, ", ")));
    }
    return headers;
}

Event outputEvent(const std::string& tool, const LoggedRun& run)
{
    return Event("tool_output", {{"tool", tool}, {"line", run.firstLine}}, run.text);
}

std::size_t firstLineOf(const Event& output)
{
    return static_cast<std::size_t>(std::max(1, output["line"].smallInteger()));
}

std::string modelNameIn(std::string_view path)
{
    path = trimmed(path);
    path.remove_prefix(path.find_last_of("/\\") + 1);
    for (const std::string_view extension : {".tflite", ".onnx", ".ort"})
        path.remove_suffix(path.ends_with(extension) ? extension.size() : 0);
    return printable(path);
}

Importer importerOfRepeated(const RepeatedTool& tool)
{
    const auto import = [tool](const ImportedText& file) {
        const auto parts = tool.split(file.text);
        const auto headers = headersFor(parts, file.path.stem(), tool.title);
        std::vector<RunEvents> runs;
        runs.reserve(parts.size());
        for (std::size_t index = 0; index < parts.size(); ++index)
            runs.push_back({headers[index], outputEvent(tool.id, parts[index]), endEvent()});
        return runs;
    };
    return {.id = tool.id,
            .recognises = tool.recognises,
            .import = import,
            .foldOutput = [tool](Run& run, const Event& event) { tool.read(run, event.payload, firstLineOf(event)); }};
}

} // namespace npuscope
