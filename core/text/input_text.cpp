#include "core/text/input_text.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/run/finding_ids.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <sstream>

namespace npuscope {
namespace {

/// Takes `shape` from the start of `text`. In a shape, 9 is a digit, A a letter, and _ a digit or a space.
bool takeShape(std::string_view& text, std::string_view shape)
{
    const auto fits = [](char wanted, char character) {
        const bool isDigit = character >= '0' && character <= '9';
        if (wanted == 'A')
            return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
        return wanted == '9' ? isDigit : wanted == '_' ? isDigit || character == ' ' : wanted == character;
    };
    if (!std::ranges::equal(shape, text.substr(0, shape.size()), fits))
        return false;
    text.remove_prefix(shape.size());
    return true;
}

/// Takes the digits and marks of a time's fraction and zone.
void takeRestOfTime(std::string_view& text, bool withSpaces)
{
    const auto belongs = [&](char character) {
        return scan::isDigit(character) || character == '.' || character == ',' || character == ':' || character == '+'
            || character == '-' || character == 'Z' || (withSpaces && character == ' ');
    };
    text.remove_prefix(static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin()));
}

/// Rules most lines out by two characters. A stamp starts with a bracket, a digit, or a name of three letters.
bool mayHaveTimeStamp(std::string_view line)
{
    return line.size() > 3 && (line[0] == '[' || scan::isDigit(line[0]) || (line[0] != ' ' && line[3] == ' '));
}

/// "[12:30:01.250] ", "2025-01-31T12:30:01Z ", "Jan 31 12:30:01 ", "[   12.345678] " and the like.
std::string_view withoutTimeStamp(std::string_view line)
{
    auto rest = line;
    const bool isBracketed = takeShape(rest, "[");
    static constexpr std::array<std::string_view, 7> dates{"9999-99-99 ", "9999-99-99T", "9999/99/99 ", "99/99/9999 ",
                                                           "99.99.9999 ", "AAA AAA _9 ", "AAA _9 "};
    for (const auto date : dates) {
        if (takeShape(rest, date))
            break;
    }
    const bool hasClock = takeShape(rest, "99:99:99");
    if (isBracketed) {
        const auto start = rest;
        takeRestOfTime(rest, true);
        const bool hasSeconds = contains(start.substr(0, start.size() - rest.size()), ".");
        if (!(hasClock || hasSeconds) || !takeShape(rest, "]"))
            return line;
        takeShape(rest, " ");
        return rest;
    }
    takeRestOfTime(rest, false);
    return hasClock && (takeShape(rest, " -> ") || takeShape(rest, " ") || trimmed(rest).empty()) ? rest : line;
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

std::string_view utf16MarkOf(std::string_view bytes)
{
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        return bytes.starts_with('\xFF') ? "\xFF\xFE" : "\xFE\xFF";
    // The tools write ASCII, so every other byte is zero.
    const auto units = std::min<std::size_t>(bytes.size() / 2, 64);
    std::array<std::size_t, 2> zeros{};
    for (std::size_t i = 0; i < 2 * units; ++i)
        zeros.at(i % 2) += bytes[i] == '\0' ? 1 : 0;
    if (units < 8 || std::max(zeros[0], zeros[1]) < units / 2 || std::min(zeros[0], zeros[1]) > units / 16)
        return "";
    return zeros[1] > zeros[0] ? "\xFF\xFE" : "\xFE\xFF";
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
