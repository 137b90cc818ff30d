#include "core/analysis/application/functions.h"

#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace npuscope {
namespace {

/// In ms a frame, by the stack's node.
using StackTimes = std::map<std::uint32_t, double>;

Metrics sampledTime(double milliseconds, const Value& frameTime)
{
    Metrics metrics;
    metrics.set(metric::time, {milliseconds, Origin::Sampled});
    metrics.set(metric::share, metrics[metric::time] / frameTime * 100);
    return metrics;
}

template <typename Timed>
void sortHeaviestFirst(std::vector<Timed>& list)
{
    std::ranges::stable_sort(list, std::greater(), [](const Timed& one) { return one.metrics[metric::time].orZero(); });
}

/// Gives each stack's time to its innermost line.
std::vector<FunctionTime> functionsOf(const StackLog& stacks, const StackTimes& times, const Value& frameTime)
{
    std::map<std::uint32_t, std::map<std::uint32_t, double>> byFunctionAndLine;
    for (const auto& [node, time] : times) {
        if (node != StackLog::emptyStack)
            byFunctionAndLine[stacks.nodes[node].function][stacks.nodes[node].line] += time;
    }
    std::vector<FunctionTime> functions;
    for (const auto& [id, lineTimes] : byFunctionAndLine) {
        const auto& code = stacks.functions[id];
        FunctionTime function{.id = id, .name = code.name, .label = code.name, .file = code.file};
        double total = 0;
        for (const auto& [line, time] : lineTimes) {
            function.lines.push_back({line, stacks.textOf(code.file, line), sampledTime(time, frameTime)});
            total += time;
        }
        sortHeaviestFirst(function.lines);
        function.metrics = sampledTime(total, frameTime);
        functions.push_back(std::move(function));
    }
    sortHeaviestFirst(functions);
    return functions;
}

/// With its folder, where another of the application's files has the same name.
std::string briefFileName(const StackLog& stacks, const std::filesystem::path& file)
{
    const auto ending = "/" + file.filename().string();
    const bool hasNamesake = std::ranges::any_of(stacks.functions, [&](const CodeFunction& other) {
        return other.file != file.string() && other.file.ends_with(ending);
    });
    return hasNamesake ? file.parent_path().filename().string() + ending : file.filename().string();
}

/// A label must tell a function from the others and from the stages, since a what-if names it.
void labelFunctions(FrameTime& frame)
{
    std::map<std::string, int> uses;
    for (const auto& stage : frame.stages)
        ++uses[stage.name];
    for (const auto& function : frame.trace->application->stacks.functions)
        ++uses[function.name];
    std::set<std::string> taken;
    for (auto& function : frame.functions) {
        const auto& code = frame.trace->application->stacks.functions[function.id];
        const auto file = briefFileName(frame.trace->application->stacks, function.file);
        if (code.isModule())
            function.label = "Top level of " + file;
        else if (uses[function.name] > 1)
            function.label += " in " + file;
        if (!taken.insert(function.label).second)
            function.label += fmt::format(", line {}", code.firstLine);
    }
}

/// Shares `time` out among the stacks by their numbers of samples.
StackTimes sharedOut(StackTimes counts, double time)
{
    double total = 0;
    for (const auto& entry : counts)
        total += entry.second;
    for (auto& entry : counts)
        entry.second *= time / total;
    return counts;
}

} // namespace

void addFunctions(FrameTime& frame, const std::vector<std::size_t>& frameIndexes)
{
    const auto& profile = *frame.trace->application;
    std::vector<bool> isChosen(profile.frames.size());
    for (const auto index : frameIndexes)
        isChosen[index] = true;
    std::map<std::uint32_t, StackTimes> countsByStage;
    for (const auto& sample : profile.samples) {
        if (isChosen[sample.frame])
            ++countsByStage[sample.stage][sample.node];
    }
    const auto& frameTime = frame.metrics[metric::frameTime];
    for (const auto& [index, counts] : countsByStage) {
        const bool isRemainder = index == PlacedSample::noStage;
        const auto stage = isRemainder ? frame.stages.end()
                                       : std::ranges::find(frame.stages, profile.stages[index].name, &StageTime::name);
        if (!isRemainder && stage == frame.stages.end())
            continue;
        const double time =
            (isRemainder ? frame.metrics[metric::unattributedTime] : stage->metrics[metric::time]).orZero();
        if (time <= 0)
            continue;
        const auto times = sharedOut(counts, time);
        (isRemainder ? frame.functions : stage->callers) = functionsOf(profile.stacks, times, frameTime);
        for (const auto& [node, share] : times)
            frame.stacks.push_back({node, isRemainder ? "" : stage->name, share});
    }
    labelFunctions(frame);
}

std::vector<ThreadFunctions> otherThreadsFunctions(const ApplicationProfile& profile)
{
    if (profile.samples.empty())
        return {};
    double allFrames = 0;
    for (const auto& frame : profile.frames)
        allFrames += frame.time;
    const double frameTime = allFrames / static_cast<double>(profile.frames.size());
    // Every thread is sampled at the same moments, but one of GStreamer's only while it is in a callback. So the thread
    // with the most samples gives the worth of one.
    auto moments = profile.samples.size();
    for (const auto& thread : profile.otherSamples) {
        std::size_t samples = 0;
        for (const auto& stack : thread.second)
            samples += stack.second;
        moments = std::max(moments, samples);
    }
    const double timePerSample = frameTime / static_cast<double>(moments);
    std::vector<ThreadFunctions> threads;
    for (const auto& [thread, counts] : profile.otherSamples) {
        StackTimes times;
        for (const auto& [node, count] : counts)
            times[node] = static_cast<double>(count) * timePerSample;
        threads.push_back({profile.threadName(thread), functionsOf(profile.stacks, times, Value::measured(frameTime))});
    }
    return threads;
}

std::vector<FunctionTime> heavyFunctions(const FrameTime& frame)
{
    constexpr std::size_t mostFunctions = 5;
    constexpr double leastShare = 2;
    std::vector<FunctionTime> heavy;
    for (const auto& function : frame.functions) {
        if (heavy.size() < mostFunctions && function.metrics[metric::share].orZero() >= leastShare)
            heavy.push_back(function);
    }
    return heavy;
}

Value otherCodeTime(const FrameTime& frame)
{
    auto rest = frame.metrics[metric::unattributedTime];
    for (const auto& function : heavyFunctions(frame))
        rest = rest - function.metrics[metric::time];
    // Rounding can leave a trace below zero where the heavy functions are all that there is.
    return frame.functions.empty() ? rest : Value(std::max(0.0, rest.orZero()), rest.origin());
}

std::uint32_t enclosingCall(const FrameTime& frame)
{
    const auto& nodes = frame.trace->application->stacks.nodes;
    std::optional<std::uint32_t> common;
    for (const auto& stack : frame.stacks) {
        if (stack.node == StackLog::emptyStack)
            continue;
        auto caller = nodes[stack.node].parent;
        common = common.value_or(caller);
        // A parent has a lower index than its children.
        while (caller != *common) {
            auto& deeper = caller > *common ? caller : *common;
            deeper = nodes[deeper].parent;
        }
    }
    return common.value_or(StackLog::emptyStack);
}

std::string describePlace(const std::string& file, std::uint32_t line)
{
    return fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line);
}

std::map<std::string, std::set<std::uint32_t>> shownLines(const FrameTime& meanFrame)
{
    constexpr std::uint32_t longestWholeFunction = 60;
    const auto& profile = *meanFrame.trace->application;
    std::map<std::string, std::set<std::uint32_t>> shown;
    const auto& nodes = profile.stacks.nodes;
    const auto enclosing = enclosingCall(meanFrame);
    for (const auto& stack : meanFrame.stacks) {
        for (auto node = stack.node; node != enclosing && node != StackLog::emptyStack; node = nodes[node].parent)
            shown[profile.stacks.functions[nodes[node].function].file].insert(nodes[node].line);
    }
    for (const auto& thread : otherThreadsFunctions(profile)) {
        for (const auto& function : thread.functions) {
            for (const auto& line : function.lines)
                shown[function.file].insert(line.line);
        }
    }
    for (const auto& function : heavyFunctions(meanFrame)) {
        const auto& code = profile.stacks.functions[function.id];
        const auto length = code.lastLine - code.firstLine;
        // The top level of a module is where programs keep their keys and passwords.
        for (std::uint32_t offset = 0; !code.isModule() && length < longestWholeFunction && offset <= length; ++offset)
            shown[code.file].insert(code.firstLine + offset);
    }
    return shown;
}

} // namespace npuscope
