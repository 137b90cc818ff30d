#pragma once

#include <string_view>
#include <vector>

/// Files that are compiled into the programs.
namespace npuscope::resources {

struct File {
    /// Relative to the folder that it belongs in.
    std::string_view name;
    std::string_view bytes;
};

std::vector<File> sampleModels();
/// The first sample, compiled for the i.MX 93.
File compiledSample();
std::vector<File> exampleWorkspace();
/// app.py, and the sample models that it loads.
std::vector<File> exampleApplication();

/// Starts the agent on a board, or stores it there.
std::string_view bootstrapScript();

/// Runs a TFLite model in a board's Python.
std::string_view tfliteRunnerScript();

/// What a traced application's Python finds first on its path.
std::vector<File> hookFiles();

} // namespace npuscope::resources
