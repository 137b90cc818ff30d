#include "core/readers/gst_output.h"

#include "core/run/pipeline_records.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr std::string_view gstCapsMark = ": caps = ";
constexpr std::string_view gstStateMark = "Pipeline is ";
constexpr std::string_view gstErrorMark = "ERROR: ";
constexpr std::string_view gstParseMark = "erroneous pipeline: ";
constexpr std::string_view gstBusyMark = "Device or resource busy";
constexpr std::string_view edgeAiInferenceMark = "] Time for 'dl-inference':";
constexpr std::string_view edgeAiArmMark = "SOC env var not specified";

std::string_view upToMark(std::string_view text, std::string_view mark)
{
    return text.substr(0, text.find(mark));
}

std::string gstExcerpt(std::string_view text)
{
    constexpr std::size_t longest = 300;
    return printable(trimmed(text.substr(0, longest)));
}

/// 0 for none, and for a variable rate.
double rateInCaps(std::string_view caps)
{
    const auto fraction = upToMark(after(caps, " framerate=(fraction)").value_or(""), ",");
    const auto frames = parseCount(upToMark(fraction, "/")).value_or(0);
    const auto seconds = parseCount(after(fraction, "/").value_or("")).value_or(0);
    return seconds == 0 ? 0 : static_cast<double>(frames) / static_cast<double>(seconds);
}

/// "/GstPipeline:pipeline0/GstTee:split.GstTeePad:src_0: caps = video/x-raw, ..."
void readCapsLine(GstOutput& facts, std::string_view line, std::string_view caps)
{
    const auto path = upToMark(line, gstCapsMark);
    const auto leaf = path.substr(path.rfind('/') + 1);
    const auto padColon = leaf.rfind(':');
    const auto dot = leaf.rfind('.', padColon);
    const auto colon = leaf.find(':');
    // A bin's pads only stand for those of the elements inside it.
    if (dot == std::string_view::npos || colon >= dot || contains(leaf, ".GstGhostPad:")
        || contains(leaf, ".GstProxyPad:") || facts.elements.size() > mostTracedPads)
        return;
    auto& element = facts.elements[printable(leaf.substr(colon + 1, dot - colon - 1))];
    element.type = leaf.substr(0, colon);
    if (caps.starts_with("NULL"))
        return;
    const double rate = rateInCaps(caps);
    element.pads[printable(leaf.substr(padColon + 1))] = rate;
    if (!facts.nominalFps && rate > 0)
        facts.nominalFps = rate;
}

/// "[UTILS] [model] Time for 'dl-inference':  7.28 ms (avg  7.31 ms)"
void readInferenceLine(GstOutput& facts, std::string_view line, std::string_view figures)
{
    constexpr std::size_t mostModels = 64;
    const auto model = after(upToMark(line, edgeAiInferenceMark), "[UTILS] [");
    const auto time = contains(figures, " ms") ? parseNumber(upToMark(figures, " ms")) : std::nullopt;
    if (!model || !time || *time < 0)
        return;
    const auto name = gstExcerpt(*model);
    if (facts.inferences.size() < mostModels || facts.inferences.contains(name))
        facts.inferences[name].push_back(*time);
}

void readErrorLine(GstOutput& facts, std::string_view line)
{
    for (const auto mark : {gstParseMark, std::string_view("ERROR: pipeline could not be constructed: ")}) {
        if (const auto reason = after(line, mark); reason && facts.parseError.empty())
            facts.parseError = gstExcerpt(*reason);
    }
    if (const auto rest = after(line, "ERROR: from element "); rest && facts.failedElement.empty()) {
        const auto path = upToMark(*rest, ": ");
        facts.failedElement = gstExcerpt(path.substr(path.rfind(':') + 1));
        facts.error = gstExcerpt(after(*rest, ": ").value_or("no reason was given"));
    } else if (facts.error.empty() && contains(lowered(line), "error: pipeline doesn't want to")) {
        facts.error = gstExcerpt(after(line, gstErrorMark).value_or(line));
    }
}

void readGstLine(GstOutput& facts, std::string_view line)
{
    if (const auto figures = after(line, edgeAiInferenceMark))
        readInferenceLine(facts, line, *figures);
    else if (const auto caps = after(line, gstCapsMark))
        readCapsLine(facts, line, *caps);
    else if (contains(line, "Pipeline is live"))
        facts.isLive = true;
    else if (contains(line, "Pipeline is PREROLL"))
        facts.isLive = facts.isLive.value_or(false);
    else if (contains(line, gstErrorMark) || contains(line, gstParseMark))
        readErrorLine(facts, line);
    facts.mentionsBusyDevice |= contains(line, gstBusyMark);
    facts.fellBackToArm |= contains(line, edgeAiArmMark);
}

} // namespace

GstOutput readGstOutput(std::string_view output, std::string_view errors)
{
    GstOutput facts;
    for (const auto stream : {output, errors}) {
        const auto text = plainText(stream);
        for (const auto line : lines(text))
            readGstLine(facts, line);
    }
    return facts;
}

bool isTellingGstLine(std::string_view line)
{
    constexpr std::array marks{gstCapsMark, gstStateMark,        gstErrorMark, gstParseMark,
                               gstBusyMark, edgeAiInferenceMark, edgeAiArmMark};
    return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(line, mark); });
}

} // namespace npuscope
