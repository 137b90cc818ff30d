#include "core/run/system_log.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

using Kind = SystemSeries::Kind;

constexpr const char* statFile = "/proc/stat";
constexpr const char* processorClockFile = "/sys/devices/system/cpu/cpufreq/policy0/scaling_cur_freq";

/// "/sys/class/thermal/thermal_zone0/temp" gives "thermal_zone0".
std::string parentName(const std::string& path)
{
    const auto parts = split(path, '/');
    return std::string(parts[parts.size() < 2 ? 0 : parts.size() - 2]);
}

void addLine(SystemLog& log, const std::string& path, const std::string& line, double seconds, const BoardInfo& board)
{
    const std::string processor = board.machine == "aarch64" || board.npu ? "Arm" : "CPU";
    if (const auto ticks = readProcessorTicks(line); ticks && path == statFile) {
        if (const auto last = std::exchange(log.lastTicks, ticks); last && ticks->all > last->all)
            log.add(Kind::Load, processor, {seconds, loadBetween(*last, *ticks)});
    }
    const auto number = parseNumber(line);
    if (!number)
        return;
    if (path.ends_with("/temp")) {
        const auto type = board.thermalZones.find(parentName(path));
        log.add(Kind::Temperature, type == board.thermalZones.end() ? parentName(path) : type->second,
                {seconds, *number / 1000});
    } else if (path == processorClockFile) {
        log.add(Kind::Clock, processor, {seconds, *number / 1e3});
    } else {
        log.add(Kind::Clock, path == board.npuClockFile ? "NPU" : parentName(path), {seconds, *number / 1e6});
    }
}

} // namespace

std::optional<ProcessorTicks> readProcessorTicks(std::string_view line)
{
    // Later columns of /proc/stat are guests' times, which the user and nice columns already include.
    enum Column { idle = 4, waitingForDisk = 5, last = 8 };
    const auto columns = words(line);
    if (columns.size() <= waitingForDisk || !columns[0].starts_with("cpu"))
        return std::nullopt;
    ProcessorTicks ticks;
    for (std::size_t column = 1; column < std::min<std::size_t>(columns.size(), last + 1); ++column) {
        const double count = parseNumber(columns[column]).value_or(0);
        ticks.all += count;
        ticks.busy += column == idle || column == waitingForDisk ? 0 : count;
    }
    return ticks;
}

double loadBetween(ProcessorTicks earlier, ProcessorTicks later)
{
    return std::clamp(100 * (later.busy - earlier.busy) / (later.all - earlier.all), 0.0, 100.0);
}

void SystemLog::add(Kind kind, const std::string& name, Point point, const std::string& loadMetric)
{
    constexpr std::size_t mostSeries = 256;
    const auto found = std::ranges::find_if(
        series, [&](const SystemSeries& other) { return other.kind == kind && other.name == name; });
    if (found != series.end())
        found->points.push_back(point);
    else if (series.size() < mostSeries)
        series.push_back({kind, name, {point}, loadMetric});
}

Event monitorRequest(const BoardInfo& board)
{
    Json::Array slowFiles{"/sys/class/thermal/thermal_zone*/temp"};
    if (!board.npuClockFile.empty())
        slowFiles.emplace_back(board.npuClockFile);
    slowFiles.emplace_back("/sys/class/devfreq/*/cur_freq");
    return Event("monitor",
                 {{"period", 0.1}, {"files", Json::Array{statFile, processorClockFile}}, {"slow_files", slowFiles}});
}

void foldSystem(SystemLog& log, const Event& event, const BoardInfo& board, bool isLatencyPass)
{
    if (event.type == "system_files") {
        log.paths = event["paths"].texts();
        return;
    }
    const double seconds = event["ms"].number().value_or(0) / 1000;
    if (isLatencyPass && event["inferring"].flag())
        log.inferringAt.push_back(seconds);
    const auto& lines = event["lines"].items();
    for (std::size_t index = 0; index < std::min(lines.size(), log.paths.size()); ++index)
        addLine(log, log.paths[index], lines[index].text(), seconds, board);
}

} // namespace npuscope
