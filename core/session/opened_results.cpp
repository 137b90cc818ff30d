#include "core/session/opened_results.h"

#include "core/session/analyse.h"
#include "core/store/event_scanner.h"
#include "core/store/input_file.h"

#include <algorithm>

namespace npuscope {
namespace {

/// Whether the run may be of a model file with one of these names. A run that has been renamed still is.
bool mayBeOfModelFile(const OpenedRun& opened, const std::vector<std::string>& models)
{
    const auto source = opened.run.source;
    if (source == RunSource::Application || source == RunSource::Pipeline || source == RunSource::System)
        return false;
    // A log is given its model after its end. Any other run has it before its first pass.
    if (source == RunSource::Log)
        return true;
    try {
        InputFile file(opened.file);
        std::size_t offset = 0;
        EventScanner scanner([&] {
            std::string block;
            offset += file.read(offset, limits::mebibyte / 16, block);
            return block;
        });
        for (auto event = scanner.next(); event && event->type != "pass"; event = scanner.next()) {
            const auto name = (*event)["file"].text();
            const auto isOf = [&](const std::string& model) { return name == model || name == model + ".tflite"; };
            if (event->type == "model" && std::ranges::any_of(models, isOf))
                return true;
        }
        return false;
    } catch (const BadInput&) {
        // Reading it reports the fault.
        return true;
    }
}

} // namespace

OpenedResults::OpenedResults(std::vector<OpenedRun> runs, SuppliedFacts supplied)
    : m_supplied(std::move(supplied))
{
    m_entries.reserve(runs.size());
    for (auto& opened : runs) {
        if (opened.isPassedOver)
            m_entries.push_back({.opened = std::move(opened)});
        else
            m_entries.push_back({.result = analyse(opened.run)});
    }
}

void OpenedResults::read(Entry& entry)
{
    entry.opened.isPassedOver = false;
    const auto opened = openPaths({entry.opened.file}, m_supplied);
    if (!opened.runs.empty())
        entry.result = analyse(opened.runs.front().run);
    m_problems.insert(m_problems.end(), opened.problems.begin(), opened.problems.end());
}

void OpenedResults::need(const std::function<bool(const Run&)>& isNeeded)
{
    for (auto& entry : m_entries) {
        if (entry.opened.isPassedOver && isNeeded(entry.opened.run))
            read(entry);
    }
}

void OpenedResults::needLatestTrace()
{
    Entry* latest = nullptr;
    for (auto& entry : m_entries) {
        const auto& run = entry.opened.run;
        if (entry.opened.isPassedOver && run.source == RunSource::Application
            && (!latest || run.started >= latest->opened.run.started))
            latest = &entry;
    }
    if (latest)
        read(*latest);
}

void OpenedResults::needModels(const std::vector<std::string>& models)
{
    if (models.empty())
        return;
    for (auto& entry : m_entries) {
        const auto& opened = entry.opened;
        if (opened.isPassedOver
            && (std::ranges::count(models, opened.run.name) > 0 || mayBeOfModelFile(opened, models)))
            read(entry);
    }
}

Results OpenedResults::results() const
{
    Results all;
    for (const auto& entry : m_entries) {
        if (entry.result)
            all.push_back(entry.result);
    }
    return all;
}

} // namespace npuscope
