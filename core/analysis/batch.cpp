#include "core/analysis/batch.h"

#include "core/run/finding_ids.h"
#include "core/text/prose.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

struct FailureCause {
    std::string sentence;
    std::vector<std::string> models;
};

/// Without the file's name at its start, so that one cause reads the same for every model.
std::string causeOfFailure(const Result& result)
{
    const auto sentences = sentencesOf(result.findings.empty() ? "" : result.findings.front().message);
    if (sentences.empty())
        return "No cause was given.";
    const auto& sentence = sentences.front();
    const auto fileName = result.model ? result.model->fileName : result.name + ".tflite";
    for (const auto& name : {fileName, result.name}) {
        if (sentence.starts_with(name + " "))
            return "It" + sentence.substr(name.size());
    }
    return sentence;
}

} // namespace

void Batch::add(const std::string& model)
{
    remove(model);
    m_entries.push_back({model});
}

void Batch::remove(const std::string& model)
{
    std::erase_if(m_entries, [&](const Entry& entry) { return entry.model == model; });
}

void Batch::note(const ResultPtr& result)
{
    if (const auto entry = std::ranges::find(m_entries, result->name, &Entry::model); entry != m_entries.end())
        entry->result = result;
}

std::size_t Batch::countRunning() const
{
    return static_cast<std::size_t>(std::ranges::count_if(
        m_entries, [](const Entry& entry) { return entry.result && entry.result->status == RunStatus::Running; }));
}

std::size_t Batch::countEnded() const
{
    return static_cast<std::size_t>(std::ranges::count_if(
        m_entries, [](const Entry& entry) { return entry.result && entry.result->status != RunStatus::Running; }));
}

std::string Batch::position() const
{
    if (m_entries.size() < 2 || countEnded() == m_entries.size() || countRunning() > 1)
        return {};
    return fmt::format("{} of {}", countEnded() + 1, m_entries.size());
}

double Batch::fraction(double ofModel) const
{
    return (static_cast<double>(countEnded()) + ofModel)
        / static_cast<double>(std::max<std::size_t>(1, m_entries.size()));
}

std::optional<Problem> Batch::failures() const
{
    std::vector<FailureCause> causes;
    std::size_t failed = 0;
    std::string target;
    for (const auto& [model, result] : m_entries) {
        // A lost connection is no fault of the model, and is reported by itself.
        if (!result || result->status != RunStatus::Failed || result->finding(finding::connectionLost))
            continue;
        ++failed;
        target = result->target;
        const auto sentence = causeOfFailure(*result);
        auto cause = std::ranges::find(causes, sentence, &FailureCause::sentence);
        if (cause == causes.end())
            cause = causes.insert(cause, {sentence});
        cause->models.push_back(model);
    }
    if (failed == 0 || m_entries.size() < 2)
        return std::nullopt;

    constexpr std::size_t mostCauses = 3;
    std::ranges::stable_sort(causes, std::greater(), [](const FailureCause& cause) { return cause.models.size(); });
    std::vector<std::string> lines{fmt::format("{} of {} models failed on {}. Select one to see what to do{}.", failed,
                                               m_entries.size(), printable(target),
                                               causes.size() > mostCauses ? "; these are the commonest causes" : "")};
    causes.resize(std::min(causes.size(), mostCauses));
    std::ranges::transform(causes, std::back_inserter(lines), [](const FailureCause& cause) {
        const bool isOfEach = cause.models.size() > 1 && cause.sentence.starts_with("It ");
        return printable(fmt::format("{}: {}", inWords(cause.models),
                                     isOfEach ? "Each" + cause.sentence.substr(2) : cause.sentence));
    });
    return Problem{"models-failed", joined(lines, "\n"), ""};
}

} // namespace npuscope
