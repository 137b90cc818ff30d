// What large, blank and endless files cost, and a few runs among many.

#include "core/session/open_path.h"
#include "core/session/run_file.h"
#include "tests/benchmarks/cost.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/made_up_logs.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace npuscope::test {
namespace {

constexpr std::size_t megabyte = 1'000'000;

std::string describeCost(const Cost& cost)
{
    return fmt::format("{:.2f} s, {:.0f} MB", cost.seconds, cost.megabytes);
}

/// The fastest of three, which must all succeed.
Cost fastestOf(const std::function<Cost()>& measure)
{
    std::array costs{measure(), measure(), measure()};
    for (const auto& cost : costs) {
        if (cost.status != 0)
            throw std::runtime_error("A command failed: " + cost.errors);
    }
    return std::ranges::min(costs, {}, &Cost::seconds);
}

void writeLog(const Path& path, std::size_t bytes, const std::function<std::string(int)>& inference)
{
    std::vector<std::string> texts(997);
    for (std::size_t number = 0; number < texts.size(); ++number)
        texts[number] = inference(static_cast<int>(number));
    std::ofstream file(path, std::ios::binary);
    for (std::size_t number = 0, size = 0; size < bytes; ++number) {
        file << texts[number % texts.size()];
        size += texts[number % texts.size()].size();
    }
}

/// Every figure of the baseline must be in the report, a layer's as "LAYER/METRIC".
void checkFiguresAgree(const std::string& report, const std::string& baseline)
{
    std::map<std::string, double> ours;
    const auto addMetrics = [&](const std::string& prefix, const Json& owner) {
        for (const auto& metric : owner["metrics"].items())
            ours[prefix + metric["name"].text()] = metric["value"].number().value_or(NAN);
    };
    const auto run = Json::parse(report)["runs"].items().at(0);
    addMetrics("", run);
    for (const auto& layer : run["layers"].items())
        addMetrics(layer["name"].text() + "/", layer);
    const auto theirs = Json::parse(baseline);
    for (const auto& [name, figure] : theirs.members()) {
        const double expected = figure.number().value_or(NAN);
        const bool agrees = ours.contains(name) && std::abs(ours[name] - expected) <= 1e-9 * expected;
        if (!agrees)
            throw std::runtime_error(fmt::format("The baseline has {} for {}, and npuscope has not.", expected, name));
    }
}

void benchLog(const std::string& title, const std::string& kind, std::size_t megabytes,
              const std::function<std::string(int)>& inference)
{
    const Scratch folder;
    const auto log = folder / "large.log";
    writeLog(log, megabytes * megabyte, inference);
    const auto plain = fastestOf([&] {
        return costOf(
            {NPUSCOPE_DEPS "/python/bin/python", NPUSCOPE_SOURCE "/tests/benchmarks/plain_log_parser.py", kind, log});
    });
    const auto printReport = [&](const std::string& what, const Path& file) {
        const auto cost = fastestOf([&] { return costOfCli({"report", file, "--format", "json"}); });
        checkFiguresAgree(cost.output, plain.output);
        const double gain = plain.seconds / cost.seconds;
        printFigure(what, fmt::format("{}, {:.1f} times as fast", describeCost(cost), gain),
                    fmt::format("Python: {:.2f} s", plain.seconds), "under 600 MB, 5 times as fast",
                    cost.megabytes < 600 && gain >= 5);
    };
    printReport(fmt::format("Open a {} log of {} MB", title, megabytes), log);

    // The window's import is these two calls. Writing 5 to clear_refs makes the peak start again from here.
    std::ofstream("/proc/self/clear_refs") << "5";
    const auto start = BenchClock::now();
    auto opened = openPaths({log}, {}, {.runsFolder = folder / "runs"});
    analyse(opened.runs.at(0).run);
    const double seconds = millisecondsSince(start) / 1000;
    const auto status = readFile("/proc/self/status");
    const double peak = parseNumber(words(after(status, "VmHWM:").value_or("")).at(0)).value_or(NAN) * 1024 / 1e6;
    const auto stored = opened.runs[0].storedAs;
    opened = {};
    const auto copy = costOf({"dd", "bs=256K", "conv=fsync", "if=" + log.string(), "of=" + (folder / "copy").string()});
    printFigure("… and store it in a workspace",
                fmt::format("{}, {:.1f} times as fast", describeCost({seconds, peak}), plain.seconds / seconds),
                fmt::format("Python: {:.2f} s; a copy to disk: {:.2f} s", plain.seconds, copy.seconds),
                "under 600 MB, 5 times as fast", peak < 600 && plain.seconds / seconds >= 5);
    printReport("… and open the stored run", stored);
}

void benchLogs()
{
    for (const std::size_t megabytes : {50, 500}) {
        benchLog("delegate", "delegate", megabytes, delegateCounts);
        benchLog("QREAD", "qread", megabytes, [](int number) { return delegateTrace(number, 134); });
        benchLog("TIDL", "tidl", megabytes, [](int number) { return tidlTable(number, 60); });
    }
}

/// The highest time and the highest memory over every place where the command line takes a file. `given` is a word of
/// bash, and `name` what the refusal must call it.
void addRefusals(Cost& worst, const std::string& given, const std::string& name)
{
    const Scratch folder;
    const auto log = folder.write("small.log", delegateCounts(0));
    for (const std::string command :
         {R"(report {})", R"(report "$1" --frame {})", R"(report "$1" --layer-info {})", R"(report "$1" --baseline {})",
          R"(compare "$1" {})", R"(note {} --lever x)", R"(estimate {} --out "$3")",
          R"(run {} --board local --cpu --out "$3")", R"(run "$2" --input {} --board local --cpu --out "$3")"}) {
        const auto script = R"(exec "$0" )" + fmt::format(fmt::runtime(command), given);
        const auto cost = costOf({"bash", "-c", script, Path(NPUSCOPE_PROGRAMS) / "npuscope-cli", log,
                                  sampleModel("face_detector"), folder / "out"});
        if (cost.status <= 0 || !contains(cost.errors + cost.output, name))
            throw std::runtime_error(script + " did not refuse the file by name: " + cost.errors);
        worst.seconds = std::max(worst.seconds, cost.seconds);
        worst.megabytes = std::max(worst.megabytes, cost.megabytes);
    }
}

void printRefusal(const std::string& what, const Cost& worst)
{
    printFigure(what, "at most " + describeCost(worst), "", "under 1 s and 100 MB",
                worst.seconds < 1 && worst.megabytes < 100);
}

void benchRefusals()
{
    for (const std::size_t megabytes : {190, 1900}) {
        const Scratch folder;
        Cost worst;
        for (const std::string extension : {"log", "npus", "tflite", "onnx", "json", "csv", "npy"}) {
            const auto file = folder.write("zeros." + extension, "");
            std::filesystem::resize_file(file, megabytes * megabyte);
            addRefusals(worst, "'" + file.string() + "'", file.filename());
        }
        printRefusal(fmt::format("Refuse {} MB of zeros", megabytes), worst);
    }
    Cost worst;
    addRefusals(worst, "/dev/zero", "/dev/zero");
    addRefusals(worst, "<(yes)", "/dev/fd/");
    printRefusal("Refuse a file that never ends", worst);
}

void benchOneModel(std::size_t runs)
{
    constexpr std::size_t modelsInAll = 20;
    const Scratch folder;
    Json::Array samples;
    for (int index = 0; index < 1000; ++index)
        samples.emplace_back(1'700'000 + index * 7919 % 30'011);
    const auto block = encode(Event("samples", {{"ns", samples}}));
    std::string body = encode(Event("pass", {{"kind", "latency"}}));
    while (body.size() < 12 * megabyte)
        body += block;
    body += encode(Event("done", {{"outcome", "ok"}})) + encode(endEvent());
    makeFolder(folder / "few");
    for (std::size_t index = 0; index < runs; ++index) {
        // Each has its name from a renaming, which stands at the file's far end.
        const auto name = fmt::format("{:03}.npus", index);
        const auto file =
            folder.write("all/" + name,
                         encode(runHeader("first name", RunSource::Board, "Board")) + body
                             + encode(Event("renamed", {{"name", fmt::format("model{}", index % modelsInAll)}})));
        if (index % modelsInAll == 0)
            std::filesystem::create_hard_link(file, folder / "few" / name);
    }
    const auto alone = fastestOf([&] { return costOfCli({"report", folder / "few", "--format", "csv"}); });
    const auto among = fastestOf([&] {
        return costOfCli({"report", folder / "all", "--model", "model0", "--format", "csv"});
    });
    if (among.output != alone.output)
        throw std::runtime_error("--model gave another report than its runs alone.");
    printFigure(fmt::format("`report --model` for {} of {} runs of 12 MB", runs / modelsInAll, runs),
                describeCost(among), "Those alone: " + describeCost(alone), "within 1.5 times",
                among.seconds <= 1.5 * alone.seconds && among.megabytes <= 1.5 * alone.megabytes);
}

void benchChoosing()
{
    benchOneModel(20);
    benchOneModel(200);
}

const bool hasFileParts = addBenchPart("logs", benchLogs) && addBenchPart("refusals", benchRefusals)
    && addBenchPart("choosing", benchChoosing);

} // namespace
} // namespace npuscope::test
