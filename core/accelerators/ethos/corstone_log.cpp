#include "core/accelerators/ethos/state.h"
#include "core/accelerators/ethos/tool_output.h"
#include "core/readers/log_text.h"
#include "core/text/strings.h"

#include <QByteArray>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace npuscope {
namespace {

/// The counts of one "Profile for" or "PMU report", by metric name.
struct CounterBlock {
    bool isInference = true;
    double samples = 1;
    std::map<std::string, double> counts;
};

constexpr std::string_view unnamedCounterStart = "npu_unnamed_counter_";

std::string unnamedCounter(std::size_t slot)
{
    return fmt::format("{}{}", unnamedCounterStart, slot);
}

/// "NPU ACTIVE cycles", "Active NPU cycles" or "ETHOSU_PMU_NPU_ACTIVE" gives "npu_active_cycles". Empty for a label
/// that is no NPU counter, such as the CPU's cycles.
std::string counterMetric(std::string_view label)
{
    const auto text = lowered(label);
    std::string name;
    for (auto word : words(text)) {
        for (const std::string_view prefix : {"ethosu_pmu_", "npu_"})
            word.remove_prefix(word.starts_with(prefix) ? prefix.size() : 0);
        if (word == "active" || word == "idle" || word == "total")
            name = fmt::format("npu_{}_cycles", word);
        else if (contains(word, "_")
                 && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos)
            name = fmt::format("npu_{}", word);
    }
    return contains(text, "npu") || contains(text, "ethosu_pmu_") ? name : "";
}

bool reportsRunnerFailure(std::string_view line)
{
    const auto start = lowered(trimmed(line).substr(0, 32));
    return std::ranges::any_of(std::array{"error - ", "[error] ", "e [executorch:", "f [executorch:",
                                          "tflm - failed to", "tflm - didn't find op for"},
                               [&](const char* sign) { return start.starts_with(sign); });
}

class CorstoneReader {
public:
    explicit CorstoneReader(Run& run)
        : m_run(run)
    {
    }

    std::vector<CounterBlock> blocks;
    std::vector<std::string> overflowed;

    void read(std::string_view line, std::size_t number)
    {
        bool isSound = true;
        if (const auto counter = after(line, "Counter overflow detected for ")) {
            overflowed.push_back(counterMetric(counter->substr(0, counter->find('.'))));
        } else if (reportsRunnerFailure(line)) {
            if (m_run.problems.empty())
                m_run.problems.push_back(failedAtLine("The inference", number, line));
        } else if (const auto encoded = after(line, "<metrics>")) {
            isSound = contains(*encoded, "</metrics>") && readMetrics(encoded->substr(0, encoded->find('<')));
        } else if (const auto group = after(line, "Profile for ")) {
            blocks.push_back({.isInference = group->starts_with("Inference")});
            m_isReportOpen = false;
        } else if (contains(line, "ethosu_pmu_") || contains(line, "Ethos-U PMU Events:")) {
            isSound = readExecuTorch(line);
        } else if (const auto streams = numberAfter(line, "NPU Inferences :")) {
            m_streams = *streams;
        } else if (!blocks.empty()) {
            isSound = readKitLine(line);
        }
        if (!isSound)
            noteDamagedLine(m_run.notes, number);
    }

    void finish(std::string_view text)
    {
        if (m_isReportOpen && blocks.back().counts.size() > blocks.back().counts.count(metric::npuTotalCycles))
            noteUnnamedCounters(text);
        if (m_streams > 1 && !m_isPerInference)
            m_run.notes.push_back({"streams-summed",
                                   fmt::format("The counts are the sum of {} command streams.", m_streams),
                                   "They are those of one inference only if the model ran once."});
    }

private:
    /// ExecuTorch names the events right after the counts. Zephyr's samples and Arm's firmware never do.
    void noteUnnamedCounters(std::string_view text)
    {
        constexpr std::size_t fewestCounters = 4;
        const bool endsInReport = contains(lines(trimmed(text)).back(), "ethosu_pmu_");
        const bool namesEvents = contains(lowered(text), "executorch") || contains(text, "NPU Inferences");
        if (endsInReport && (namesEvents || blocks.back().counts.size() <= fewestCounters))
            m_run.notes.push_back(
                {"log-cut-off", "The log ends in the middle of a PMU report.", "Save it to its end."});
        else
            m_run.notes.push_back({finding::eventsUnknown,
                                   "The log does not say which events it counted, so its counts have no names. The "
                                   "program that printed it sets them.",
                                   ""});
    }

    /// The cycle counter comes first in some programs' reports and last in others'.
    void addToReport(const std::string& name, double count)
    {
        if (!m_isReportOpen || blocks.back().counts.contains(name))
            blocks.emplace_back();
        m_isReportOpen = true;
        blocks.back().counts[name] = count;
    }

    void nameCounters(const std::vector<std::string_view>& names)
    {
        if (!std::exchange(m_isReportOpen, false))
            return;
        auto& counts = blocks.back().counts;
        for (std::size_t slot = 0; slot < names.size(); ++slot) {
            const auto unnamed = counts.extract(unnamedCounter(slot));
            if (const auto name = counterMetric(names[slot]); unnamed && !name.empty())
                counts[name] = unnamed.mapped();
        }
        std::erase_if(counts, [](const auto& count) { return count.first.starts_with(unnamedCounterStart); });
    }

    bool readKitLine(std::string_view line)
    {
        auto& block = blocks.back();
        if (const auto samples = numberAfter(line, "Number of samples:"))
            block.samples = *samples;
        const auto text = after(line, "INFO - ").value_or(line);
        const auto colon = text.find(':');
        const auto name = counterMetric(text.substr(0, colon));
        if (name.empty() || words(text.substr(0, colon)).size() > 4)
            return true;
        // Full statistics are "total/ mean / min / max".
        const auto parts = split(colon == std::string_view::npos ? "" : text.substr(colon + 1), '/');
        const auto count = numberAfter(parts[parts.size() == 4 ? 1 : 0], "");
        if (!count || (parts.size() != 1 && parts.size() != 4))
            return false;
        block.counts[name] = *count;
        return true;
    }

    bool readMetrics(std::string_view encoded)
    {
        try {
            const auto decoded = QByteArray::fromBase64(QByteArray(encoded.data(), std::ssize(encoded)));
            const auto groups = Json::parse(decoded.toStdString());
            for (const auto& group : groups.items()) {
                CounterBlock block{group["profiling_group"].text() == "Inference", group["count"].number().value_or(1)};
                for (const auto& sample : group["samples"].items()) {
                    const auto& values = sample["value"].items();
                    const auto count = values.empty() ? std::nullopt : values[values.size() == 4 ? 1 : 0].number();
                    if (const auto name = counterMetric(sample["name"].text()); count && !name.empty())
                        block.counts[name] = *count;
                }
                // The runner may have printed the same figures as text just before.
                if (blocks.empty() || blocks.back().counts != block.counts)
                    blocks.push_back(std::move(block));
            }
            return true;
        } catch (const BadInput&) {
            return false;
        }
    }

    /// The events are named after their values.
    bool readExecuTorch(std::string_view line)
    {
        if (const auto list = after(line, "Ethos-U PMU Events:")) {
            if (!contains(*list, "]"))
                return false;
            const auto inner = after(list->substr(0, list->find(']')), "[").value_or("");
            nameCounters(split(inner, ','));
            return true;
        }
        const auto text = after(line, "ethosu_pmu_").value_or("");
        m_isPerInference = contains(text, "per inference)");
        const auto count = numberAfter(text, contains(text, "(") ? "(" : ":");
        if (!count || contains(text, "(") != m_isPerInference)
            return false;
        if (text.starts_with("cycle_cntr"))
            addToReport(metric::npuTotalCycles, *count);
        else if (const auto slot = parseCount(after(text.substr(0, text.find(':')), "cntr").value_or("")))
            addToReport(unnamedCounter(*slot), *count);
        return true;
    }

    Run& m_run;
    /// The last block is a PMU report whose events have not been named.
    bool m_isReportOpen = false;
    double m_streams = 1;
    bool m_isPerInference = false;
};

const char* unitOfCounter(std::string_view name)
{
    if (name.starts_with(unnamedCounterStart))
        return "count";
    return contains(name, "_beat_") ? "beats" : "cycles";
}

/// The means of the inferences' blocks. One with other counters than the first is cut off, and left out.
Metrics meanCounts(std::vector<CounterBlock> blocks, Run& run)
{
    std::erase_if(blocks, [](const CounterBlock& block) { return block.counts.empty() || block.samples <= 0; });
    if (std::ranges::any_of(blocks, &CounterBlock::isInference))
        std::erase_if(blocks, [](const CounterBlock& block) { return !block.isInference; });
    constexpr std::size_t mostCounters = 64;
    if (blocks.empty() || blocks[0].counts.size() > mostCounters)
        return {};
    std::map<std::string, double> sums;
    double samples = 0;
    for (const auto& block : blocks) {
        using Count = std::pair<const std::string, double>;
        if (!std::ranges::equal(block.counts, blocks[0].counts, {}, &Count::first, &Count::first))
            continue;
        samples += block.samples;
        for (const auto& [name, count] : block.counts)
            sums[name] += count * block.samples;
    }
    Metrics metrics;
    metrics.set(metric::samples, {samples, Origin::Simulated});
    for (const auto& [name, sum] : sums)
        metrics.set({name, unitOfCounter(name), {sum / samples, Origin::Simulated}});
    const auto first = blocks[0].counts.begin();
    if (std::abs(metrics[first->first].orZero() - first->second) > 0.1 * first->second)
        run.notes.push_back({finding::countsVary, "The log's profiles differ far more than one model's do.",
                             "If it mixes models, save each one's output in a file of its own."});
    return metrics;
}

/// "ethos-u55-128", or as much of that as the log says.
std::string npuIdIn(std::string_view text)
{
    const auto lower = lowered(text);
    const auto names = [&](const std::string& product) {
        return contains(lower, "ethos-" + product) || contains(lower, "ethos_" + product);
    };
    std::vector<std::string> products{"u55", "u65", "u85"};
    std::erase_if(products, std::not_fn(names));
    if (products.size() != 1)
        return {};
    const auto macs = numberAfter(lower.substr(0, lower.find('\n', lower.find("macs/cc:"))), "macs/cc:");
    return "ethos-" + products[0] + (macs ? fmt::format("-{}", *macs) : "");
}

} // namespace

bool looksLikeCorstoneLog(std::string_view text)
{
    return (contains(text, "Profile for ") && contains(text, "NPU ")) || contains(text, "<metrics>W")
        || contains(text, "ethosu_pmu_cycle_cntr") || contains(text, "E [executorch:")
        || contains(text, "E [ExecuTorch:") || contains(text, "TFLM - ")
        || (contains(text, "INFO - ") && contains(text, "\nERROR - ") && contains(text, "Ethos-U"));
}

void foldCorstoneLog(Run& run, std::string_view text)
{
    CorstoneReader reader(run);
    std::size_t number = 0;
    for (const auto line : wholeLines(text, {"NPU ", "ethosu_pmu_"}, run.notes))
        reader.read(line, ++number);
    reader.finish(text);
    auto metrics = meanCounts(std::move(reader.blocks), run);
    for (const auto& name : reader.overflowed) {
        if (metrics[name])
            metrics.set({name, metrics.find(name)->unit, Value::unavailable("the 32-bit counter overflowed")});
    }
    if (!metrics.find(metric::npuTotalCycles))
        metrics.set(metric::npuTotalCycles, metrics[metric::npuActiveCycles] + metrics[metric::npuIdleCycles]);
    if (!metrics.find(metric::npuActiveCycles) && metrics[metric::npuIdleCycles])
        metrics.set(metric::npuActiveCycles, metrics[metric::npuTotalCycles] - metrics[metric::npuIdleCycles]);
    if (run.problems.empty() && metrics[metric::npuTotalCycles].orZero() == 0)
        run.problems.push_back({finding::noCounts,
                                fmt::format("The log ends at line {} without any NPU cycles.", number),
                                "Check that it is whole, and that Vela compiled the model."});
    if (run.problems.empty())
        run.given = std::move(metrics);
    auto& state = claimEthosState(run);
    state.npuId = npuIdIn(text);
    state.isSimulated = true;
}

} // namespace npuscope
