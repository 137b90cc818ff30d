#include "core/accelerators/tidl/board_facts.h"

#include "core/readers/board_facts.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

/// Only read here: run, as the demo's unit does, it sets clocks, reloads drivers and reconfigures cameras.
constexpr const char* initScript = "/opt/edgeai-gst-apps/init_script.sh";
/// The demo loads TI's runtime only while it shows a model, so it is looked for by its own file.
constexpr const char* demoProgram = "edgeai-gui-app";

/// "11_00_00" becomes "11.0.0".
std::string readSdkVersion(std::string_view script)
{
    const auto value = after(script, "EDGEAI_SDK_VERSION=").value_or("");
    const auto start = std::min(value.find_first_not_of("\"'"), value.size());
    std::vector<std::string> parts;
    for (const auto part : split(value.substr(start, value.find_first_not_of("0123456789_", start) - start), '_')) {
        if (const auto number = parseCount(part))
            parts.push_back(std::to_string(*number));
    }
    return joined(parts, ".");
}

std::string& memberForLibrary(TiInfo& ti, const std::string& path)
{
    if (contains(path, "/site-packages/"))
        return ti.pythonPackages;
    if (contains(path, "libtivision_apps"))
        return ti.loadLibrary;
    return contains(path, "libedgeai-apps") ? ti.ddrLibrary : ti.tfliteDelegate;
}

} // namespace

Event tiFactsRequest()
{
    return Event("facts",
                 {{"files", Json::Array{initScript}},
                  {"libraries",
                   Json::Array{"/usr/lib/libtidl_tfl_delegate.so", "/usr/lib/libtivision_apps.so*",
                               "/usr/lib/libedgeai-apps-utils.so*", "/usr/lib/python3*/site-packages/tflite_runtime",
                               "/usr/lib/python3*/site-packages/onnxruntime"}},
                  {"stamps", Json::Array{"/opt/model_zoo/*/artifacts/*_tidl_net.bin"}},
                  {"users_of", Json::Array{"libvx_tidl_rt", "libtivision_apps", demoProgram}}});
}

std::optional<TiInfo> readTiFacts(const Json& boardFacts)
{
    const auto* chip = findTiChip(joined(compatibleEntries(boardFacts), " "));
    if (!chip)
        return std::nullopt;
    const auto& facts = boardFacts["ti"];
    TiInfo ti{.chip = chip,
              .sdk = readSdkVersion(facts["files"][initScript].text()),
              .demoIsRunning = contains(facts["status"].text(), "demo=active")
                  || contains(facts["status"].text(), "demo=activating")};
    for (const auto& path : facts["libraries"].texts()) {
        if (auto& member = memberForLibrary(ti, path); member.empty())
            member = &member == &ti.pythonPackages ? path.substr(0, path.rfind('/')) : path;
    }
    for (const auto& user : facts["users"].items()) {
        const auto name = printable(trimmed(user["name"].text()));
        ti.users.push_back(name + " (process " + user["id"].text() + ")");
        ti.demoRunsOutsideSystemd |= name == demoProgram && !ti.demoIsRunning;
    }

    // Users copy their own folders into the zoo, so the commonest stamp is taken for the SDK's.
    std::map<std::int64_t, int> counts;
    for (const auto& file : facts["stamps"].members())
        ++counts[file.second.integer()];
    if (!counts.empty())
        ti.zooVersionStamp =
            std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    return ti;
}

void describeTiBoard(const TiInfo& ti, const Json& boardFacts, BoardInfo& board)
{
    const auto hertz = readC7xClock(boardFacts["ti"]["status"].text());
    board.soc = ti.chip->name;
    board.sdk = ti.sdk;
    board.npu = c7xSpec(ti.chip);
    board.delegate = ti.tfliteDelegate;
    board.npuClockHz = hertz ? Value::measured(*hertz) : Value::assumedClock(ti.chip->assumedClockHz);
    board.npuClockProgram = hertz ? "k3conf" : "";
    board.npuContention = ti.describeUsers();
}

std::optional<double> readC7xClock(std::string_view text)
{
    enum Column { name = 3, frequency = 5 };
    for (const auto line : lines(text)) {
        const auto cells = split(line, '|');
        if (cells.size() > frequency && contains(cells[name], "C7") && parseNumber(cells[frequency]) > 0)
            return parseNumber(cells[frequency]);
    }
    return std::nullopt;
}

std::optional<Problem> TiInfo::describeUsers() const
{
    if (!demoIsRunning && users.empty())
        return std::nullopt;
    if (demoRunsOutsideSystemd)
        return Problem{
            "c7x-in-use",
            "The C7x may be in use by TI's demo, started outside systemd: " + joined(users, ", ")
                + ". That can slow a model, and npuscope cannot stop it.",
            "Run edgeai-launcher.sh stop on the board, which resets its cameras' set-up, and measure again."};
    const auto who = joined({demoIsRunning ? "TI's demo (edgeai-init.service)" : "", joined(users, ", ")}, ": ");
    return Problem{"c7x-in-use", "The C7x may be in use by " + who + ", which can slow a model.",
                   demoIsRunning ? "Let npuscope stop the demo while it measures (--stop-demo), which resets the "
                                   "cameras' set-up."
                                 : "End that program, and measure again."};
}

} // namespace npuscope
