#include "core/accelerators/ethos/vela_files.h"

namespace npuscope {

std::vector<Event> toEvents(const VelaFiles& files)
{
    std::vector<Event> events{Event("vela", {{"version", files.version}, {"ran_on", files.ranOn}})};
    for (const auto& [kind, text] : {std::pair{"summary", &files.summary},
                                     {"per_layer", &files.perLayer},
                                     {"debug_database", &files.debugDatabase},
                                     {"console", &files.console}}) {
        if (!text->empty())
            events.emplace_back("vela_file", Json::Object{{"kind", kind}}, *text);
    }
    if (files.original) {
        events.push_back(toEvent(*files.original));
        events.back().type = "original_model";
    }
    return events;
}

} // namespace npuscope
