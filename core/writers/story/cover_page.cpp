#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"
#include "core/writers/story/pages.h"

#include <QDateTime>
#include <QLocale>

#include <algorithm>
#include <set>

namespace npuscope::story {
namespace {

std::string subjectOf(const Scope& scope)
{
    if (scope.pipeline())
        return "the pipeline runs";
    if (const auto* frame = scope.frame(); frame && frame->metrics[metric::frameTime])
        return frame->trace ? frame->trace->name + " runs" : "the application runs";
    std::set<std::string> names;
    for (const auto& model : scope.models)
        names.insert(model->name);
    if (names.empty())
        return {};
    return names.size() == 1 ? *names.begin() + " runs" : formatCounted(names.size(), "model") + " run";
}

std::string placesOf(const Scope& scope)
{
    if (const auto pipeline = scope.pipeline())
        return placeOf(*pipeline);
    if (const auto* frame = scope.frame(); frame && frame->trace)
        return placeOf(*frame->trace);
    std::vector<std::string> places;
    for (const auto& target : scope.targets) {
        if (auto place = placeOf(*scope.modelsOn(target).front()); std::ranges::count(places, place) == 0)
            places.push_back(std::move(place));
    }
    return inWords(places);
}

/// Of the latest run that npuscope made itself. An imported one has only the day on which it was read.
std::string dateOf(const Results& results)
{
    std::string latest;
    for (const auto& result : results) {
        if (result->source != RunSource::Log && result->source != RunSource::Report)
            latest = std::max(latest, result->started);
    }
    const auto date = QDateTime::fromString(QString::fromStdString(latest), Qt::ISODateWithMs).date();
    return date.isValid() ? "Results of " + QLocale::c().toString(date, u"d MMMM yyyy").toStdString() : "";
}

} // namespace

Pages coverPages(const Scope& scope)
{
    const auto subject = subjectOf(scope);
    const auto places = placesOf(scope);
    Figure captions{.title = subject.empty() ? "Profiling results" : joined({"How fast " + subject, places}, " on "),
                    .subtitle = subject.empty() ? "" : "Where it stands, where the time goes, and what to do next",
                    .footer = joined({dateOf(scope.report.results), "Made with npuscope"}, " · ")};
    return {{coverId, "summary", {std::move(captions), Cover{}}}};
}

} // namespace npuscope::story
