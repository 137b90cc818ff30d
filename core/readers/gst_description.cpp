#include "core/readers/gst_description.h"

#include "core/run/pipeline_records.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

namespace npuscope {
namespace {

struct ModelFactory {
    std::string_view name;
    /// Its `model` is a folder. Otherwise it is a file, or several with commas between them.
    bool takesFolder = false;
};

/// Other elements have a `model` too, but only read from it how to prepare or decode tensors.
constexpr std::array modelFactories{ModelFactory{"tensor_filter", false}, ModelFactory{"tidlinferer", true}};

/// Without quotes and backslashes. Each link is a word, and so is a property with its value: "name = a" is "name=a".
std::vector<std::string> descriptionWords(std::string_view text)
{
    std::vector<std::string> found;
    std::string word;
    const auto endWord = [&] {
        if (word.empty())
            return;
        if (!found.empty() && word != "!" && (word.starts_with('=') || found.back().ends_with('=')))
            found.back() += std::exchange(word, {});
        else
            found.push_back(std::exchange(word, {}));
    };
    char quote = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char character = text[index];
        if (character == '\\' && index + 1 < text.size()) {
            word += text[++index];
        } else if (quote == 0 && (character == '"' || character == '\'')) {
            quote = character;
        } else if (quote != 0 && character == quote) {
            quote = 0;
        } else if (quote == 0 && character == '!') {
            endWord();
            found.emplace_back("!");
        } else if (quote == 0 && std::string_view(" \t\r\n").find(character) != std::string_view::npos) {
            endWord();
        } else {
            word += character;
        }
    }
    endWord();
    return found;
}

std::string modelNameAt(std::string_view path, const ModelFactory& factory)
{
    if (!factory.takesFolder)
        return std::filesystem::path(path.substr(0, path.find(','))).stem().string();
    while (path.ends_with('/'))
        path.remove_suffix(1);
    return std::filesystem::path(path).filename().string();
}

} // namespace

std::vector<ModelElement> modelElementsIn(std::string_view description)
{
    std::vector<ModelElement> elements;
    const auto* factory = modelFactories.end();
    for (const auto& word : descriptionWords(description)) {
        const auto value = after(word, "=");
        if (!value) {
            if (elements.size() == mostTracedPads)
                break;
            factory = std::ranges::find(modelFactories, word, &ModelFactory::name);
            if (factory != modelFactories.end())
                elements.push_back({.factory = word});
        } else if (factory != modelFactories.end() && word.starts_with("name=")) {
            elements.back().name = printable(*value);
        } else if (factory != modelFactories.end() && word.starts_with("model=")) {
            elements.back().modelPath = printable(*value);
            elements.back().model = modelNameAt(elements.back().modelPath, *factory);
        }
    }
    return elements;
}

std::vector<ModelElement> modelElementsInCommand(std::string_view command)
{
    if (auto elements = modelElementsIn(command); !elements.empty())
        return elements;
    for (const auto& word : descriptionWords(command)) {
        if (auto elements = modelElementsIn(word); !elements.empty())
            return elements;
    }
    return {};
}

} // namespace npuscope
