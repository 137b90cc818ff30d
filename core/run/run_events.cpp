#include "core/run/run.h"

#include <QDateTime>
#include <QUuid>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr std::array<std::string_view, 8> sourceNames{"board", "estimate", "log",         "report",
                                                      "model", "system",   "application", "pipeline"};

Json::Object fieldsOf(const Problem& problem)
{
    return {{"code", problem.code}, {"cause", problem.cause}, {"remedy", problem.remedy}};
}

} // namespace

std::string_view sourceName(RunSource source)
{
    return sourceNames.at(static_cast<std::size_t>(source));
}

RunSource sourceNamed(std::string_view name)
{
    const auto* source = std::ranges::find(sourceNames, name);
    return source == sourceNames.end() ? RunSource::Report : static_cast<RunSource>(source - sourceNames.begin());
}

Event runHeader(const std::string& name, RunSource source, const std::string& target, const Json::Object& fields)
{
    Event header("npuscope-run",
                 {{"format", runFormat},
                  {"id", QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString()},
                  {"name", name},
                  {"started", QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs).toStdString()},
                  {"source", sourceName(source)},
                  {"target", target}});
    for (const auto& [key, value] : fields)
        header.fields.set(key, value);
    return header;
}

Event problemEvent(const Failure& failure)
{
    Event event("problem", fieldsOf(failure.problem()));
    event.fields.set("bad_input", dynamic_cast<const BadInput*>(&failure) != nullptr);
    return event;
}

Event noteEvent(const Problem& note)
{
    return Event("note", fieldsOf(note));
}

Event givenEvent(const Metrics& metrics)
{
    return Event("given", {{"metrics", toJson(metrics)}});
}

Event endEvent(bool stopped)
{
    return Event("end", {{"ending", stopped ? "stopped" : "finished"}});
}

bool isTextOfTimedInference(const Event& event)
{
    return event.fields.has("invocation") && event["stream"].text() == "stdout";
}

} // namespace npuscope
