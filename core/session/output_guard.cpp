#include "core/session/output_guard.h"

#include "core/accelerators/accelerator.h"
#include "core/session/open_path.h"
#include "core/session/run_file.h"
#include "core/store/model_files.h"

#include <algorithm>

namespace npuscope {
namespace {

bool isSameFile(const Path& first, const Path& second)
{
    std::error_code error;
    return std::filesystem::equivalent(first, second, error);
}

std::vector<Path> filesReadFor(const Path& file)
{
    std::vector files{file};
    if (const auto other = otherStream(file))
        files.push_back(*other);
    for (const auto* family : acceleratorFamilies()) {
        const auto mainFile = family->mainFileOf(file).value_or(file);
        files.push_back(mainFile);
        std::ranges::move(family->filesReadWith(mainFile), std::back_inserter(files));
    }
    return files;
}

/// An earlier report in a folder of runs is of no known kind, and may be written again.
bool countsInFolder(const Path& file, const Path& folder)
{
    if (file.filename() == "workspace.json" || isModelFolder(folder))
        return true;
    const auto opened = openPaths({file});
    return !opened.runs.empty() || !opened.models.empty()
        || std::ranges::any_of(opened.problems,
                               [](const Problem& problem) { return problem.code != finding::unknownFile; });
}

bool isReadFor(const Path& output, const Path& input)
{
    const auto isOutput = [&](const Path& file) { return isSameFile(file, output); };
    if (std::error_code error; !std::filesystem::is_directory(input, error))
        return std::ranges::any_of(filesReadFor(input), isOutput);
    const auto files = filesUnder(input);
    const auto found = std::ranges::find_if(files, isOutput);
    if (found == files.end())
        return false;
    const auto isReadAlongWith = [&](const Path& file) {
        return file != *found && file.parent_path() == found->parent_path()
            && std::ranges::any_of(filesReadFor(file), isOutput);
    };
    return countsInFolder(*found, input) || std::ranges::any_of(files, isReadAlongWith);
}

} // namespace

void checkOutputIsNoInput(const Path& output, const std::vector<Path>& inputs)
{
    constexpr auto remedy = "Choose another name for the output.";
    if (std::error_code error; !std::filesystem::is_regular_file(output, error))
        return;
    if (!identifyRunFile(output).id.empty())
        throw BadInput("output-is-input", output.string() + " is a run file, which the output would replace.", remedy);
    if (std::ranges::any_of(inputs, [&](const Path& input) { return isReadFor(output, input); }))
        throw BadInput("output-is-input", output.string() + " is an input, which the output would replace.", remedy);
}

} // namespace npuscope
