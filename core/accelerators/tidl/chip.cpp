#include "core/accelerators/tidl/chip.h"

#include "core/events/json.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

namespace embedded {
std::string_view tiProfiles();
} // namespace embedded

namespace {

const Json& tiProfiles()
{
    static const auto json = Json::parse(embedded::tiProfiles());
    return json;
}

std::vector<TiChip> readTiChips()
{
    std::vector<TiChip> chips;
    for (const auto& chip : tiProfiles()["chips"].items())
        chips.push_back({chip["id"].text(), chip["name"].text(), chip["assumed_clock_hz"].number().value(),
                         chip["macs_per_cycle"].number().value(), chip["accelerator_cores"].texts(),
                         chip["device_names"].texts()});
    return chips;
}

} // namespace

const TiChip* findTiChip(std::string_view compatible)
{
    static const auto chips = readTiChips();
    const auto found = std::ranges::find_if(chips, [&](const TiChip& chip) { return contains(compatible, chip.id); });
    return found == chips.end() ? nullptr : &*found;
}

NpuSpec c7xSpec(const TiChip* chip)
{
    NpuSpec npu{.id = "c7x",
                .name = "C7x with MMA",
                .program = NpuSpec::Program::InArtifacts,
                .traffic = NpuSpec::Traffic::WholeSystem,
                .nodeType = "TIDL",
                .shortName = "C7x",
                .clockCaption = "C7x at",
                .hostName = "Arm cores",
                .fallbackRemedy = "Replace those operators, so that the whole graph becomes one subgraph.",
                .heavyLayerRemedy = "Look at these first: a smaller input, 8 bits in place of 16, or fewer channels."};
    if (chip)
        npu.macsPerCycle = Value(chip->macsPerCycle, Origin::Entered);
    return npu;
}

std::vector<PublishedTime> publishedTimes(const std::string& folderName, const TiChip& chip)
{
    auto name = "-" + lowered(folderName) + "-";
    std::ranges::replace(name, '_', '-');
    std::vector<PublishedTime> times;
    for (const auto& set : tiProfiles()["published"].items()) {
        for (const auto& [id, byChip] : set["ms"].members()) {
            if (const auto milliseconds = byChip[chip.name].number(); milliseconds && contains(name, "-" + id + "-"))
                times.push_back({*milliseconds, set["source"].text(), set["method"].text()});
        }
    }
    return times;
}

} // namespace npuscope
