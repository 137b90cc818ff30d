#include "core/analysis/compare/part_changes.h"

#include "core/analysis/pipeline/pipeline.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace npuscope {
namespace {

/// Adds the part if it is not there yet.
PartChange& partNamed(std::vector<PartChange>& parts, const std::string& name, const std::string& file = {})
{
    const auto found =
        std::ranges::find_if(parts, [&](const PartChange& part) { return part.name == name && part.file == file; });
    if (found != parts.end())
        return *found;
    return parts.emplace_back(PartChange{name, file, name, {Value::zero(), Value::zero()}});
}

/// With its folder, where the function's label needs that to tell two files apart.
std::string fileNameOf(const FunctionTime& function)
{
    const std::filesystem::path file(function.file);
    const auto withFolder = (file.parent_path().filename() / file.filename()).string();
    return function.label.ends_with(" " + withFolder) ? withFolder : file.filename().string();
}

/// The file that holds a baseline's function now, which differs where a script was fixed in a copy.
std::string fileInCandidate(const FunctionTime& function, const FrameTime& before, const FrameTime& after)
{
    auto file = fileNameOf(function);
    if (std::ranges::count(after.functions, file, fileNameOf) > 0)
        return file;
    const auto moved = std::ranges::find_if(after.functions, [&](const FunctionTime& other) {
        return other.name == function.name && std::ranges::count(before.functions, fileNameOf(other), fileNameOf) == 0;
    });
    return moved == after.functions.end() ? file : fileNameOf(*moved);
}

void sortLargestChangeFirst(std::vector<PartChange>& parts)
{
    std::ranges::stable_sort(parts, std::greater(),
                             [](const PartChange& part) { return std::abs(part.time.delta().orZero()); });
}

} // namespace

std::vector<PartChange> matchStages(const FrameTime& before, const FrameTime& after)
{
    std::vector<PartChange> parts;
    for (const auto& stage : before.stages)
        partNamed(parts, stage.name).time.before = stage.metrics[metric::time];
    for (const auto& stage : after.stages)
        partNamed(parts, stage.name).time.after = stage.metrics[metric::time];
    parts.push_back({.name = after.remainderName,
                     .label = after.remainderName,
                     .time = {before.metrics[metric::unattributedTime], after.metrics[metric::unattributedTime]}});
    return parts;
}

std::vector<PartChange> matchFunctions(const FrameTime& before, const FrameTime& after)
{
    if (before.stacks.empty() || after.stacks.empty())
        return {};
    std::vector<PartChange> parts;
    const auto add = [&](const FunctionTime& function, const std::string& file, Value Change::*side) {
        auto& part = partNamed(parts, function.name, file);
        part.time.*side = part.time.*side + function.metrics[metric::time];
        part.label = function.label;
    };
    for (const auto& function : before.functions)
        add(function, fileInCandidate(function, before, after), &Change::before);
    for (const auto& function : after.functions)
        add(function, fileNameOf(function), &Change::after);
    for (auto& part : parts) {
        if (part.label == part.name && std::ranges::count(parts, part.name, &PartChange::name) > 1)
            part.label += " in " + part.file;
        part.time = {Value(part.time.before.orZero(), Origin::Sampled),
                     Value(part.time.after.orZero(), Origin::Sampled)};
    }
    sortLargestChangeFirst(parts);
    return parts;
}

std::vector<PartChange> finestChanges(std::vector<PartChange> stages, const std::vector<PartChange>& functions)
{
    if (!stages.empty() && !functions.empty()) {
        auto& rest = stages.back();
        rest.label = "Other Python";
        for (const auto& function : functions)
            rest.time = {rest.time.before - function.time.before, rest.time.after - function.time.after};
        stages.insert(stages.end(), functions.begin(), functions.end());
    }
    sortLargestChangeFirst(stages);
    return stages;
}

std::vector<PartChange> matchElements(const PipelineProfile& before, const PipelineProfile& after)
{
    std::vector<PartChange> parts;
    const auto add = [&](const PipelineProfile& profile, Value Change::*side) {
        for (const auto& element : profile.elements) {
            if (element.role == ElementRole::Work || element.role == ElementRole::Outside)
                partNamed(parts, element.label).time.*side = element.metrics[metric::time];
        }
    };
    add(before, &Change::before);
    add(after, &Change::after);
    return parts;
}

} // namespace npuscope
