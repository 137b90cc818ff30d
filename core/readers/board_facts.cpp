#include "core/readers/board_facts.h"

#include "core/accelerators/accelerator.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr const char* modelFile = "/proc/device-tree/model";
constexpr const char* compatibleFile = "/proc/device-tree/compatible";
constexpr const char* socFile = "/sys/devices/soc0/soc_id";
constexpr const char* kernelFile = "/proc/sys/kernel/osrelease";
constexpr const char* cpuFile = "/proc/cpuinfo";
constexpr const char* releaseFile = "/etc/os-release";
constexpr const char* temperatureFile = "/sys/class/thermal/thermal_zone0/temp";

/// The value of `key` in lines such as `KEY="value"` or `key : value`.
std::string valueOf(std::string_view text, std::string_view key, char separator)
{
    for (const auto line : lines(text)) {
        const auto middle = line.find(separator);
        if (middle == std::string_view::npos || trimmed(line.substr(0, middle)) != key)
            continue;
        auto value = trimmed(line.substr(middle + 1));
        if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"'))
            value = value.substr(1, value.size() - 2);
        return std::string(value);
    }
    return {};
}

/// Zones that share a type get numbers, so that each has a name of its own.
std::map<std::string, std::string> readThermalZones(const Json& facts)
{
    std::map<std::string, std::string> zones;
    std::vector<std::string> names;
    for (const auto& [path, text] : facts["files"].members()) {
        if (const auto zone = after(path, "/sys/class/thermal/"); zone && zone->ends_with("/type"))
            zones[std::string(zone->substr(0, zone->find('/')))] =
                names.emplace_back(uniqueName(std::string(trimmed(text.text())), names));
    }
    return zones;
}

std::string describeSoc(const Json& facts)
{
    if (auto soc = fileText(facts, socFile); !soc.empty())
        return soc;
    if (const auto entries = compatibleEntries(facts); !entries.empty())
        return entries.back();
    return valueOf(fileText(facts, cpuFile), "model name", ':');
}

void append(std::vector<std::string>& list, const std::vector<std::string>& more)
{
    for (const auto& item : more) {
        if (std::ranges::count(list, item) == 0)
            list.push_back(item);
    }
}

} // namespace

std::string fileText(const Json& facts, std::string_view path)
{
    return std::string(trimmed(facts["files"][path].text()));
}

std::vector<std::string> compatibleEntries(const Json& facts)
{
    const auto text = fileText(facts, compatibleFile);
    if (text.empty())
        return {};
    const auto entries = split(text, '\0');
    return {entries.begin(), entries.end()};
}

std::string libraryCalled(const Json& facts, const std::string& fileName)
{
    for (const auto& path : facts["libraries"].texts()) {
        if (path.ends_with("/" + fileName))
            return path;
    }
    return {};
}

DeviceAccess accessTo(const Json& facts, const std::string& device)
{
    const auto access = facts["devices"][device].text("missing");
    if (access == "missing")
        return DeviceAccess::Missing;
    return access == "ok" ? DeviceAccess::Allowed : DeviceAccess::Denied;
}

Event boardFactsRequest()
{
    FactsToAsk asked{.files = {modelFile, compatibleFile, socFile, kernelFile, cpuFile, releaseFile, temperatureFile,
                               "/sys/class/thermal/thermal_zone*/type"},
                     .libraries = {"libtensorflow-lite.so*", "libtensorflowlite_c.so*", "libonnxruntime.so*"}};
    for (const auto* family : acceleratorFamilies()) {
        const auto more = family->factsToAsk();
        append(asked.files, more.files);
        append(asked.devices, more.devices);
        append(asked.libraries, more.libraries);
        append(asked.programs, more.programs);
    }
    Json::Array libraries;
    for (const std::string folder : {"/usr/lib/", "/usr/lib64/", "/usr/local/lib/", "/usr/lib/*-linux-gnu/"}) {
        for (const auto& name : asked.libraries)
            libraries.emplace_back(folder + name);
    }
    libraries.emplace_back("/usr/lib/python3*/*-packages/onnxruntime/capi/libonnxruntime.so*");
    return Event("facts",
                 {{"files", Json::arrayOf(asked.files)},
                  {"devices", Json::arrayOf(asked.devices)},
                  {"libraries", std::move(libraries)},
                  {"programs", Json::arrayOf(asked.programs)}});
}

Json withoutPrivateFacts(Json facts)
{
    auto files = facts["files"];
    files.set(cpuFile, "model name: " + valueOf(fileText(facts, cpuFile), "model name", ':'));
    return facts.set("files", std::move(files));
}

BoardInfo readBoardFacts(const Json& facts)
{
    const auto release = fileText(facts, releaseFile);
    const auto kernel = fileText(facts, kernelFile);
    const auto millidegrees = parseNumber(fileText(facts, temperatureFile));
    BoardInfo board{.model = fileText(facts, modelFile),
                    .soc = describeSoc(facts),
                    .system = valueOf(release, "PRETTY_NAME", '='),
                    .kernel = kernel.empty() ? facts["kernel"].text() : kernel,
                    .machine = facts["machine"].text(),
                    .cores = facts["cores"].smallInteger(),
                    .temperatureCelsius =
                        millidegrees ? Value::measured(*millidegrees / 1000) : Value::unavailable("no thermal zone"),
                    .thermalZones = readThermalZones(facts)};
    // These images number their BSP after its kernel, whichever NPU the chip has.
    if (valueOf(release, "ID", '=').starts_with("fsl-imx"))
        board.bsp = board.kernel.substr(0, board.kernel.find_first_not_of("0123456789."));
    for (auto& path : facts["libraries"].texts()) {
        if (contains(path, "/libonnxruntime.so"))
            board.onnxLibraries.push_back(std::move(path));
        else if (contains(path, "/libtensorflow"))
            board.runtimeLibraries.push_back(std::move(path));
    }
    for (const auto* family : acceleratorFamilies())
        family->readFacts(facts, board);
    return board;
}

RuntimeInfo readRuntimeFacts(const Json& facts)
{
    RuntimeInfo runtime{.name = facts["name"].text(),
                        .version = facts["version"].text(),
                        .library = facts["library"].text(),
                        .delegate = facts["delegate"].text(),
                        .hasXnnpack = facts["has_xnnpack"].flag(),
                        .hasNodeTiming = facts["has_node_timing"].flag(),
                        .route = facts["route"].text()};
    for (const auto* family : acceleratorFamilies())
        family->readRuntimeFacts(facts, runtime);
    return runtime;
}

} // namespace npuscope
