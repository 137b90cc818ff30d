#include "core/readers/importer.h"

#include "core/run/finding_ids.h"

namespace npuscope {

Importer importerOf(const Tool& tool)
{
    const auto import = [tool](const ImportedText& file) -> std::vector<RunEvents> {
        // The header comes first, but only the text can name the model.
        Run run{.name = file.path.stem()};
        tool.read(run, file.text);
        return {{runHeader(run.name, tool.source, tool.title), Event("tool_output", {{"tool", tool.id}}, file.text),
                 endEvent()}};
    };
    return {.id = tool.id,
            .recognises = tool.recognises,
            .import = import,
            .foldOutput = [tool](Run& run, const Event& event) { tool.read(run, event.payload); }};
}

Problem onlyNamesLayers(const std::filesystem::path& file)
{
    return {finding::unknownFile, file.string() + " names layers, but holds no result.",
            "Open a run or a log, and name its layers with this file (--layer-info)."};
}

} // namespace npuscope
