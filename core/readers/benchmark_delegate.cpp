#include "core/readers/benchmark_delegate.h"

#include "core/readers/benchmark_lines.h"
#include "core/readers/log_text.h"
#include "core/readers/tool_output.h"
#include "core/run/delegates.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// Arm NN's library says nothing of the processor, so it is named with its backends if all of them are the CPU's.
std::string nameOfExternalDelegate(const std::string& path, std::string_view options)
{
    const auto list = after(options, "backends:").value_or("");
    const auto backends = trimmed(list.substr(0, list.find(';')));
    const auto isOnCpu = [](std::string_view backend) {
        return trimmed(backend) == "CpuAcc" || trimmed(backend) == "CpuRef";
    };
    if (contains(lowered(path), "armnn") && !backends.empty() && std::ranges::all_of(split(backends, ','), isOnCpu))
        return fmt::format("Arm NN ({})", backends);
    return path.empty() ? "EXTERNAL" : path;
}

/// TFLite applies these by itself, and they run on the CPU.
bool namesOwnCpuDelegate(std::string_view text)
{
    const auto lower = lowered(text);
    return contains(lower, "xnnpack") || contains(lower, "flexdelegate");
}

} // namespace

void BenchmarkDelegate::read(std::string_view line)
{
    const auto kind = kindOfBenchmarkLine(line);
    m_hasSetUp |= kind == BenchmarkLine::Banner || kind == BenchmarkLine::SetUp || kind == BenchmarkLine::Model;
    if (auto option = performanceOptionIn(line); !option.empty() && m_option.empty())
        m_option = std::move(option);
    else if (const auto path = after(line, "External delegate path: ["))
        m_externalPath = bracketedText(*path);
    else if (const auto options = after(line, "External delegate options: ["))
        m_externalOptions = bracketedText(*options);
    else if (const auto accelerators = after(line, "Accelerators:  "))
        m_accelerators = printable(trimmed(*accelerators));
    if (namesOwnCpuDelegate(line))
        return;
    if (contains(line, "will not be executed"))
        m_isIdle = true;
    else if (const auto applied = after(line, "Explicitly applied "))
        readApplied(*applied);
    else if (const auto old = after(line, "Applied "); old && contains(*old, " delegate"))
        readApplied(*old);
    else if (const auto replacing = after(line, "node(s) with delegate ("))
        m_replacing = printable(replacing->substr(0, replacing->find(')')));
    else
        readNodeCounts(line);
}

void BenchmarkDelegate::readApplied(std::string_view text)
{
    const auto name = text.substr(0, text.find(' '));
    m_applied =
        name == "EXTERNAL" ? nameOfExternalDelegate(m_externalPath, m_externalOptions) : printable(name) + " delegate";
}

void BenchmarkDelegate::readNodeCounts(std::string_view line)
{
    constexpr std::string_view marker = " nodes delegated out of ";
    const auto nodes = numberAfter(line, marker);
    if (!nodes)
        return;
    const auto before = words(line.substr(0, line.find(marker)));
    const auto delegated = before.empty() ? std::nullopt : parseNumber(before.back());
    if (!delegated)
        return;
    m_mostDelegated = std::max(m_mostDelegated, *delegated);
    if (!m_nodes) {
        m_nodes = nodes;
        m_delegated = *delegated;
    }
}

std::string BenchmarkDelegate::name() const
{
    if (!m_applied.empty() && (!m_nodes || m_mostDelegated > 0))
        return m_applied;
    if (tookNothing())
        return {};
    if (!m_replacing.empty())
        return m_replacing;
    if (m_option.starts_with("gpu-") || m_accelerators == "GPU")
        return "GPU delegate";
    if (m_accelerators == "NPU")
        return "DispatchDelegate";
    if (contains(m_accelerators, "|"))
        return "one of " + m_accelerators;
    return m_option.starts_with("cpu ") ? "" : m_option;
}

bool BenchmarkDelegate::isKnown() const
{
    return m_hasSetUp || !m_option.empty() || !m_accelerators.empty();
}

void BenchmarkDelegate::addFigures(Run& run) const
{
    if (m_nodes && (m_mostDelegated == 0 || placementOfDelegate(name()) == Placement::Npu)) {
        run.given.set(metric::nodeCount, Value::measured(*m_nodes));
        run.given.set(metric::npuNodeCount, Value::measured(m_delegated));
    }
    if (!tookNothing() || !name().empty())
        return;
    const auto taken = m_nodes ? fmt::format("0 of {} nodes", *m_nodes) : "none of the model's nodes";
    run.notes.push_back({finding::nothingDelegated, fmt::format("The delegate took {}, so these are CPU times.", taken),
                         "Quantise the model to int8 and convert it for this accelerator."});
}

std::string benchmarkedDelegate(std::string_view text)
{
    BenchmarkDelegate delegate;
    for (const auto line : lines(text))
        delegate.read(line);
    const auto name = delegate.name();
    if (!name.empty())
        return name.substr(name.rfind('/') + 1);
    return contains(text, "XNNPACK delegate") ? "XNNPACK" : "";
}

} // namespace npuscope
