#include "core/run/variant.h"

namespace npuscope {
namespace {

/// An unknown name promises the least.
Needs needsNamed(std::string_view name)
{
    for (const auto needs : {Needs::Nothing, Needs::Application}) {
        if (name == needsName(needs))
            return needs;
    }
    return Needs::Retraining;
}

} // namespace

std::string_view needsName(Needs needs)
{
    constexpr std::array names{"nothing", "application", "retraining"};
    return names.at(static_cast<std::size_t>(needs));
}

std::string Variant::label() const
{
    return needs == Needs::Retraining ? change + " (timing only)" : change;
}

Event toEvent(const Variant& variant)
{
    Json::Array edges;
    edges.reserve(variant.quantisedEdges.size());
    for (const auto& edge : variant.quantisedEdges)
        edges.emplace_back(Json::Object{{"role", edge.isInput ? "input" : "output"},
                                        {"index", edge.index},
                                        {"name", edge.name},
                                        {"type", edge.type},
                                        {"scale", edge.scale},
                                        {"zero_point", edge.zeroPoint}});
    return Event("variant",
                 {{"id", variant.id},
                  {"change", variant.change},
                  {"needs", needsName(variant.needs)},
                  {"model", variant.model},
                  {"original_run", variant.originalRun},
                  {"outputs_equal", variant.areOutputsEqual ? Json(*variant.areOutputsEqual) : Json()},
                  {"output_check", variant.outputCheck},
                  {"original_sha256", variant.originalHash},
                  {"sha256", variant.hash},
                  {"file", variant.fileName},
                  {"replaced", variant.replaced},
                  {"dropped_outputs", Json::arrayOf(variant.droppedOutputs)},
                  {"quantised", std::move(edges)}});
}

Variant variantFromEvent(const Event& event)
{
    Variant variant{.id = event["id"].text(),
                    .change = event["change"].text(),
                    .needs = needsNamed(event["needs"].text()),
                    .model = event["model"].text(),
                    .originalRun = event["original_run"].text(),
                    .outputCheck = event["output_check"].text(),
                    .originalHash = event["original_sha256"].text(),
                    .hash = event["sha256"].text(),
                    .fileName = event["file"].text(),
                    .replaced = event["replaced"].text(),
                    .droppedOutputs = event["dropped_outputs"].texts()};
    if (event.fields.has("outputs_equal"))
        variant.areOutputsEqual = event["outputs_equal"].flag();
    for (const auto& edge : event["quantised"].items())
        variant.quantisedEdges.push_back({edge["role"].text() == "input", edge["index"].smallInteger(),
                                          edge["name"].text(), edge["type"].text(), edge["scale"].number().value_or(0),
                                          edge["zero_point"].smallInteger()});
    return variant;
}

Event toEvent(const RefusedChange& refused)
{
    return Event("refused_change", {{"id", refused.id}, {"change", refused.change}, {"reason", refused.reason}});
}

RefusedChange refusedChangeFromEvent(const Event& event)
{
    return {event["id"].text(), event["change"].text(), event["reason"].text()};
}

} // namespace npuscope
