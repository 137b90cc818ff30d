#include "core/readers/gst_latency_reader.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/readers/gst_output.h"
#include "core/run/finding_ids.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace npuscope {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// Where the fields of the line's record start: after "element-latency," or "latency,".
std::size_t findRecordFields(std::string_view line)
{
    for (auto comma = line.find(','); comma != nowhere; comma = line.find(',', comma + 1)) {
        const auto before = line.substr(0, comma);
        const auto rest = line.substr(comma + 1);
        if (before.ends_with("element-latency")
            && (rest.starts_with(" element") || std::string_view(" element").starts_with(rest)))
            return comma + 1;
        if (before.ends_with("latency") && rest.starts_with(" src-element"))
            return comma + 1;
    }
    return nowhere;
}

/// Takes `label` and a number from the end of `text`; -1 if they are not there.
template <std::size_t Size>
std::int64_t takeLastNumber(std::string_view& text, const char (&label)[Size])
{
    constexpr std::size_t mostDigits = 18;
    constexpr std::size_t labelSize = Size - 1;
    const char* end = text.data() + text.size();
    const char* limit = end - std::min(text.size(), mostDigits);
    const char* first = end;
    std::int64_t number = 0;
    for (std::int64_t weight = 1; first != limit && first[-1] >= '0' && first[-1] <= '9'; weight *= 10)
        number += weight * (*--first - '0');
    const auto left = static_cast<std::size_t>(first - text.data());
    if (first == end || left < labelSize || std::memcmp(first - labelSize, label, labelSize) != 0)
        return -1;
    text = {text.data(), left - labelSize};
    return number;
}

std::string unquotedGstString(std::string_view text)
{
    if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"'))
        return std::string(text);
    std::string plain;
    for (std::size_t i = 1; i + 1 < text.size(); ++i)
        plain += text[text[i] == '\\' ? ++i : i];
    return plain;
}

/// The values of exactly these fields, in this order; none otherwise. Names are not escaped, and may hold commas.
std::vector<std::string> stringFields(std::string_view text, std::initializer_list<std::string_view> names)
{
    std::vector<std::string> values;
    for (const auto name : names) {
        const auto label = fmt::format(" {}=(string)", name);
        if (!text.starts_with(label))
            return {};
        text.remove_prefix(label.size());
        const auto next = text.find("=(");
        const auto end = next == nowhere ? text.size() : text.rfind(',', next);
        if (end == nowhere || end == 0)
            return {};
        values.push_back(unquotedGstString(text.substr(0, end)));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return text.empty() ? values : std::vector<std::string>();
}

std::optional<PadKey> padKeyIn(std::string_view names)
{
    constexpr std::size_t longestNames = 2048;
    if (names.size() > longestNames || contains(names, "\x1b"))
        return std::nullopt;
    if (const auto values = stringFields(names, {"element-id", "element", "src"}); !values.empty())
        return PadKey{values[1], values[2], ""};
    if (const auto values =
            stringFields(names, {"src-element-id", "src-element", "src", "sink-element-id", "sink-element", "sink"});
        !values.empty())
        return PadKey{values[4], values[5], values[1]};
    return std::nullopt;
}

std::string threadInPrefix(std::string_view prefix)
{
    const auto plain = plainText(prefix);
    const auto parts = words(plain);
    const auto level = std::find(parts.rbegin(), parts.rend(), "TRACE");
    return parts.rend() - level >= 2 && level[1].starts_with("0x") ? std::string(level[1]) : "";
}

} // namespace

void TracerReader::feed(std::string_view bytes)
{
    for (auto end = bytes.find('\n'); end != nowhere; end = bytes.find('\n')) {
        checkLength(m_partialLine.size() + end);
        if (m_partialLine.empty()) {
            readLine(bytes.substr(0, end));
        } else {
            m_partialLine += bytes.substr(0, end);
            readLine(std::exchange(m_partialLine, {}));
        }
        bytes.remove_prefix(end + 1);
    }
    checkLength(m_partialLine.size() + bytes.size());
    m_partialLine += bytes;
}

void TracerReader::finish()
{
    if (!m_partialLine.empty())
        readLine(std::exchange(m_partialLine, {}));
}

std::optional<Event> TracerReader::take()
{
    if (m_newlyDamaged == 0 && std::ranges::all_of(m_pads, [](const PackedPad& pad) { return pad.count == 0; }))
        return std::nullopt;
    auto event = tracerRecordsEvent(m_pads, std::exchange(m_newlyDamaged, 0), m_firstDamagedLine);
    for (auto& pad : m_pads)
        pad = {pad.key, pad.thread};
    return event;
}

std::string TracerReader::takeOutput()
{
    return std::exchange(m_output, {});
}

void TracerReader::checkLength(std::size_t length) const
{
    if (length > limits::lineBytes)
        throw BadInput(finding::tooLarge,
                       fmt::format("Line {} of the tracer log is longer than the limit of 16 MiB.", m_lines + 1), "");
}

void TracerReader::readLine(std::string_view line)
{
    ++m_lines;
    auto start = findRecordFields(line);
    if (start != nowhere && readRecord(line, start))
        return;
    // GStreamer colours only the prefix, but grep colours whatever it matched.
    std::string plain;
    if (line.find('\x1b') != nowhere) {
        line = plain = plainText(line);
        start = findRecordFields(line);
        if (start != nowhere && readRecord(line, start))
            return;
    }
    if (start != nowhere && !contains(line, "=(string)%s")) {
        ++m_newlyDamaged;
        m_firstDamagedLine = m_firstDamagedLine == 0 ? m_lines : m_firstDamagedLine;
    } else if (const auto mark = line.find(gstDescriptionMark); mark != nowhere) {
        m_description = gstDescriptionMark;
        readDescriptionLine(line.substr(mark + gstDescriptionMark.size()));
    } else if (!m_description.empty()) {
        readDescriptionLine(line);
    } else if (isTellingGstLine(line)) {
        keep(line);
    }
}

/// A description is kept as one line, and only for its models.
void TracerReader::readDescriptionLine(std::string_view line)
{
    m_description.append(trimmed(line)) += ' ';
    if (!trimmed(line).ends_with('\'') && m_description.size() < limits::mebibyte)
        return;
    const auto whole = std::exchange(m_description, {});
    if (!modelElementsIn(std::string_view(whole).substr(gstDescriptionMark.size())).empty())
        keep(whole);
}

void TracerReader::keep(std::string_view line)
{
    constexpr std::size_t mostOutput = 8 * limits::mebibyte;
    if (m_outputBytes >= mostOutput)
        return;
    m_output.append(line) += '\n';
    m_outputBytes += line.size() + 1;
}

bool TracerReader::readRecord(std::string_view line, std::size_t start)
{
    // Only the semicolon shows that the last number is whole.
    const auto end = line.rfind(';');
    if (end == nowhere || end < start)
        return false;
    auto fields = line.substr(start, end - start);
    const auto timestamp = takeLastNumber(fields, ", ts=(guint64)");
    const auto latency = takeLastNumber(fields, ", time=(guint64)");
    auto* pad = timestamp < 0 || latency < 0 ? nullptr : padNamedBy(fields);
    if (!pad)
        return false;
    if (pad->count == 0 && pad->thread.empty())
        pad->thread = threadInPrefix(line.substr(0, start));
    pad->add({timestamp, latency});
    checkTracedSize(m_byKey.size(), ++m_wholeRecords);
    return true;
}

PackedPad* TracerReader::padNamedBy(std::string_view names)
{
    if (const auto known = m_byText.find(names); known != m_byText.end())
        return &m_pads[known->second];
    const auto key = padKeyIn(names);
    if (!key)
        return nullptr;
    const auto [found, isNew] = m_byKey.emplace(*key, m_pads.size());
    if (isNew)
        m_pads.push_back({*key});
    // The text includes the element's address, so one pad may have any number of spellings.
    if (m_byText.size() > 4 * mostTracedPads)
        m_byText.clear();
    m_byText.emplace(names, found->second);
    return &m_pads[found->second];
}

bool looksLikeTracerLog(std::string_view start)
{
    const auto hasRecord = [](std::string_view text) {
        return contains(text, "element-latency, element-id=(string)")
            || contains(text, "latency, src-element-id=(string)");
    };
    return hasRecord(start) || (contains(start, "\x1b[") && hasRecord(plainText(start)));
}

} // namespace npuscope
