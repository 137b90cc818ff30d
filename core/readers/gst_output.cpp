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
constexpr std::string_view gstLinkMark = "gst_parse_perform_link: linking ";
constexpr std::string_view gstCapsEventMark = "creating caps event ";
constexpr std::string_view gstPausedMark = "' changed state to 3(PAUSED) successfully";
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

/// "some pad of GstTee named split to pad sink of GstQueue named queue0 (0/0) with caps ..."
void readLinkLine(GstOutput& facts, std::string_view link)
{
    const auto parts = words(upToMark(link, " with caps "));
    for (std::size_t index = 1; index + 1 < parts.size() && facts.elements.size() <= mostTracedPads; ++index) {
        if (parts[index] == "named")
            facts.elements[printable(parts[index + 1])].type = parts[index - 1];
    }
}

void readCapsEvent(GstOutput& facts, std::string_view caps)
{
    const double rate = rateInCaps(caps);
    if (rate <= 0 || facts.capsRates.size() > mostTracedPads)
        return;
    facts.capsRates.insert(rate);
    facts.nominalFps = facts.nominalFps.value_or(rate);
}

/// "<pipeline0> child 'v4l2src0' changed state to 3(PAUSED) successfully without preroll"
void readPausedLine(GstOutput& facts, std::string_view line)
{
    const auto name = after(upToMark(line, gstPausedMark), "child '");
    if (name && facts.paused.size() <= mostTracedPads)
        facts.paused[printable(*name)] |= contains(line, "without preroll");
}

void readDescription(GstOutput& facts, std::string_view quoted)
{
    for (auto& element : modelElementsIn(quoted.substr(0, quoted.rfind('\'')))) {
        if (facts.modelElements.size() < mostTracedPads)
            facts.modelElements.push_back(std::move(element));
    }
}

/// An appsrc says nothing about where the program has its frames from.
std::optional<bool> isLiveByStates(const GstOutput& facts)
{
    bool hasAppSource = false;
    for (const auto& [name, isLive] : facts.paused) {
        const auto element = facts.elements.find(name);
        const bool isAppSource =
            element == facts.elements.end() ? name.starts_with("appsrc") : element->second.type == "GstAppSrc";
        if (isLive && !isAppSource)
            return true;
        hasAppSource |= isAppSource;
    }
    return facts.paused.empty() || hasAppSource ? std::nullopt : std::optional(false);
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
    else if (const auto description = after(line, gstDescriptionMark))
        readDescription(facts, *description);
    else if (const auto link = after(line, gstLinkMark))
        readLinkLine(facts, *link);
    else if (const auto announced = after(line, gstCapsEventMark))
        readCapsEvent(facts, *announced);
    else if (contains(line, gstPausedMark))
        readPausedLine(facts, line);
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

GstOutput readGstOutput(std::string_view output, std::string_view errors, std::string_view debugLog)
{
    GstOutput facts;
    for (const auto stream : {output, errors, debugLog}) {
        const auto text = plainText(stream);
        for (const auto line : lines(text))
            readGstLine(facts, line);
    }
    if (!facts.isLive)
        facts.isLive = isLiveByStates(facts);
    return facts;
}

bool isTellingGstLine(std::string_view line)
{
    constexpr std::array marks{gstCapsMark, gstStateMark,     gstErrorMark,  gstParseMark,        gstBusyMark,
                               gstLinkMark, gstCapsEventMark, gstPausedMark, edgeAiInferenceMark, edgeAiArmMark};
    return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(line, mark); });
}

} // namespace npuscope
