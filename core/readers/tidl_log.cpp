#include "core/readers/import.h"
#include "core/run/run.h"

namespace npuscope {

RunEvents importTidlLog(const std::string& name, const std::string& text)
{
    TidlText read;
    readTidlText(text, read);
    if (read.tables.empty() && read.complaints.empty())
        throw BadInput("no-layer-table", name + " is the output of TI's runtime, but has no table of layer cycles.",
                       "Run the model on the board with debug_level=1, and save its standard output.");
    return {runHeader(name, RunSource::Log, "TIDL log"), Event("tidl"),
            Event("pass", {{"kind", "log"}, {"events", Json::Array{}}}), Event("text", {}, text), endEvent()};
}

} // namespace npuscope
