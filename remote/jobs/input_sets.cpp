#include "remote/jobs/input_sets.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// A run keeps up to 2,048 values of each output for each input.
constexpr std::size_t mostInputsInFolder = 1000;

/// Data sets come with labels and notes, so files are told by their names.
std::vector<Path> inputsUnder(const Path& folder)
{
    constexpr std::array<std::string_view, 9> extensions{".npy",  ".raw", ".bin", ".png", ".jpg",
                                                         ".jpeg", ".bmp", ".ppm", ".pgm"};
    auto files = filesUnder(folder);
    std::erase_if(files, [&](const Path& file) {
        return std::ranges::count(extensions, lowered(file.extension().string())) == 0;
    });
    if (files.empty())
        throw BadInput("empty-folder", folder.string() + " holds no images or arrays.",
                       fmt::format("Give a folder with files that end in {}.", fmt::join(extensions, ", ")));
    if (files.size() > mostInputsInFolder)
        throw BadInput("too-many-inputs",
                       fmt::format("{} holds {}, and a run takes {} at most.", folder.string(),
                                   formatCounted(files.size(), "input"), formatNumber(mostInputsInFolder)),
                       "Give a folder with a sample of them.");
    return files;
}

} // namespace

std::vector<InputSet> inputSetsOf(const std::vector<std::string>& paths)
{
    std::vector<InputSet> sets{{.files = {paths.begin(), paths.end()}}};
    for (std::size_t input = 0; input < paths.size(); ++input) {
        if (std::error_code error; !std::filesystem::is_directory(paths[input], error))
            continue;
        const auto files = inputsUnder(paths[input]);
        const bool isFirstFolder = sets.front().name.empty();
        if (isFirstFolder)
            sets.resize(files.size(), InputSet(sets.front()));
        if (files.size() != sets.size())
            throw BadInput(
                "input-mismatch",
                fmt::format("{} holds {}, and the folder before it {}.", paths[input],
                            formatCounted(files.size(), "input"), sets.size()),
                "Give each of the model's inputs as many files. They are paired in the order of their names.");
        for (std::size_t index = 0; index < files.size(); ++index) {
            sets[index].files[input] = files[index];
            if (isFirstFolder)
                sets[index].name = files[index].lexically_relative(paths[input]).string();
        }
    }
    return sets;
}

} // namespace npuscope
