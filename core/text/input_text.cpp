#include "core/text/input_text.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/run/finding_ids.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <QRegularExpression>
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace npuscope {
namespace {

std::string withoutColourCodes(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    for (auto escape = text.find("\x1b["); escape != std::string_view::npos; escape = text.find("\x1b[")) {
        result += text.substr(0, escape);
        const auto last = text.find_first_not_of("0123456789;?", escape + 2);
        text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
    }
    return result += text;
}

/// Matches "[12:30:01.250] ", "2025-01-31T12:30:01Z ", "Jan 31 12:30:01 ", "[   12.345678] " and the like.
QRegularExpression timeStampPattern()
{
    const std::string date = R"((?:\d{4}-\d\d-\d\d[ T])"           // 2025-01-31
                             R"(|\d{4}/\d\d/\d\d )"                // 2025/01/31
                             R"(|\d\d/\d\d/\d{4} )"                // 01/31/2025
                             R"(|\d\d\.\d\d\.\d{4} )"              // 31.01.2025
                             R"(|(?:[A-Za-z]{3} ){1,2}[\d ]\d ))"; // Fri Jan 31
    const std::string clock = R"(\d\d:\d\d:\d\d)";
    const std::string secondsSinceStart = R"([\d,:+Z -]*+\.)";
    const std::string fractionAndZone = R"([\d.,:+Z-]*+)";
    const std::string separator = R"((?: -> | |(?=[\s\x00]*+$)))";

    const std::string inBrackets = R"(\[)" + date + "?+(?:" + clock + "|" + secondsSinceStart + R"()[\d.,:+Z -]*+\] ?)";
    const std::string bare = date + "?+" + clock + fractionAndZone + separator;
    // Android's "01-31 12:30:01.250  812  812 I tflite  : " and "I/tflite  (  812): ".
    const std::string logcat = R"((?:(?:\d{4}-)?\d\d-\d\d )" + clock + R"(\.\d++ ++)?+)"
        + R"((?:\d++ ++\d++ [VDIWEF] [^:\n]++|[VDIWEF]/[^:(\n]++\( *+\d++\)): ?)";
    return QRegularExpression(QString::fromStdString("^(?:" + logcat + "|" + inBrackets + "|" + bare + ")"));
}

/// A quick test that keeps the lines of a log without time stamps away from the regular expression, which costs
/// far more than reading them does.
bool mayHaveTimeStamp(std::string_view line)
{
    if (line.size() <= 3)
        return false;
    if (line[1] == '/' && line[0] >= 'D' && line[0] <= 'W')
        return true;
    const bool startsWithDayOrMonth = line[0] != ' ' && line[3] == ' ';
    if (line[0] != '[' && !scan::isDigit(line[0]) && !startsWithDayOrMonth)
        return false;

    // Long enough for a bracket, the longest date and a clock, or for the seconds since the epoch and their point.
    const auto start = line.substr(0, 24);
    const bool opensNumber = line[0] == '[' && (scan::isDigit(line[1]) || contains(" +-.", line.substr(1, 1)));
    if (opensNumber && contains(start.substr(0, start.find(']')), "."))
        return true;
    const auto colon = start.find(':');
    return colon != std::string_view::npos && colon >= 2 && colon + 3 < start.size() && scan::isDigit(start[colon - 2])
        && start[colon + 3] == ':';
}

std::string_view withoutTimeStamp(std::string_view line)
{
    static const auto pattern = timeStampPattern();
    // Latin-1 has one character for each byte, so the length of the match is a number of bytes.
    const auto match = pattern.match(QString::fromLatin1(line.data(), std::ssize(line)));
    return line.substr(static_cast<std::size_t>(match.capturedLength()));
}

void checkLineLength(std::size_t length, std::size_t number, std::string_view what)
{
    if (length > limits::lineBytes)
        throw BadInput(finding::tooLarge,
                       fmt::format("Line {} of {} is longer than the limit of 16 MiB.", number, what), "");
}

class YamlDepth : public YAML::EventHandler {
public:
    explicit YamlDepth(std::string what)
        : m_what(std::move(what))
    {
    }

    void OnDocumentStart(const YAML::Mark& /*mark*/) override { }
    void OnDocumentEnd() override { }
    void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override { }
    void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override { }
    void OnScalar(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  const std::string& /*value*/) override
    {
    }
    void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                         YAML::EmitterStyle::value /*style*/) override
    {
        checkNesting(++m_depth, m_what);
    }
    void OnSequenceEnd() override { --m_depth; }
    void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                    YAML::EmitterStyle::value /*style*/) override
    {
        checkNesting(++m_depth, m_what);
    }
    void OnMapEnd() override { --m_depth; }

private:
    std::string m_what;
    std::size_t m_depth = 0;
};

} // namespace

std::string withoutTerminalCodes(std::string_view text)
{
    auto plain = withoutColourCodes(text);
    for (std::size_t i = 0; i < plain.size(); ++i) {
        if (plain[i] == '\r' && plain[i + 1] != '\n' && plain[i + 1] != '\r')
            plain[i] = '\n';
    }
    return plain;
}

std::string importedText(std::string_view bytes)
{
    auto text = plainText(bytes);
    dropTimeStamps(text, 0);
    return text;
}

std::size_t dropTimeStamps(std::string& text, std::size_t earlierLines)
{
    std::size_t count = 0;
    char* end = text.data();
    for (std::string_view rest = text; !rest.empty();) {
        const auto length = std::min(rest.find('\n'), rest.size());
        checkLineLength(length, earlierLines + ++count, "the file");
        auto line = rest.substr(0, length + 1);
        rest.remove_prefix(line.size());
        if (mayHaveTimeStamp(line))
            line = withoutTimeStamp(line);
        if (line.data() != end)
            std::memmove(end, line.data(), line.size());
        end += line.size();
    }
    text.resize(static_cast<std::size_t>(end - text.data()));
    return count;
}

void checkSampleCount(std::size_t count)
{
    if (count > limits::samples)
        throw BadInput(finding::tooManySamples, "The run has more than the limit of 10 million samples.", "");
}

void checkNesting(std::size_t depth, const std::string& what)
{
    if (depth > limits::nesting)
        throw BadInput("too-deep", what + " is nested deeper than the limit of 256 levels.", "");
}

void checkYamlLimits(const std::string& text, const std::string& what)
{
    std::size_t number = 0;
    for (const auto line : lines(text))
        checkLineLength(line.size(), ++number, what);
    std::istringstream stream(text);
    YamlDepth depth(what);
    try {
        YAML::Parser(stream).HandleNextDocument(depth);
    } catch (const YAML::Exception&) {
        // The caller's own parse says what is wrong.
    }
}

} // namespace npuscope
