#include "ui/state/importing.h"

#include "core/session/analyse.h"
#include "core/session/open_path.h"
#include "core/session/run_file.h"
#include "core/store/path_text.h"
#include "core/text/strings.h"
#include "ui/state/faults.h"

#include <algorithm>

namespace npuscope {
namespace {

/// If a reader throws, the files are opened again one by one, so that only the one at fault is left out.
Opened openSkippingFaults(const std::vector<Path>& paths, const OpenOptions& options)
{
    std::vector<Path> parts = paths;
    try {
        return openPaths(paths, {}, options);
    } catch (const std::exception& exception) {
        if (paths.size() == 1) {
            if (std::error_code error; !std::filesystem::is_directory(paths[0], error))
                return {.problems = {problemFrom(exception, paths[0].string() + " cannot be opened")}};
            parts = filesUnder(paths[0]);
        }
    }
    Opened all;
    for (const auto& part : parts) {
        auto opened = openSkippingFaults({part}, options);
        std::ranges::move(opened.runs, std::back_inserter(all.runs));
        std::ranges::move(opened.models, std::back_inserter(all.models));
        std::ranges::move(opened.problems, std::back_inserter(all.problems));
    }
    return all;
}

/// Returns the run's file in the folder.
Path copyInto(const Path& runsFolder, const OpenedRun& opened)
{
    if (!opened.storedAs.empty())
        return opened.storedAs;
    makeFolder(runsFolder);
    if (!opened.importedEvents.empty())
        return writeRunFile(runsFolder, opened.importedEvents);
    auto copy = runsFolder / (safeFileName(opened.run.name) + "-" + safeFileName(opened.run.id) + ".npus");
    // A link of that name is replaced, so that the file which it points to is left alone.
    if (std::error_code error; std::filesystem::is_symlink(copy, error) && !std::filesystem::remove(copy, error))
        throw cannotWrite(copy, error.message());
    writeFile(copy, readFile(opened.file));
    return copy;
}

ResultPtr analyseUnderStoredName(Run& run)
{
    run.name = asStoredText(run.name);
    return analyse(run);
}

Problem problemWithRun(const std::exception& exception, const Path& file)
{
    auto problem = problemFrom(exception, file.string() + " cannot be analysed");
    if (!contains(problem.cause, file.string()))
        problem.cause = file.string() + ": " + problem.cause;
    return problem;
}

/// `filesById` lists the runs in the folder, and gains this one.
StoredResult storeRun(OpenedRun& opened, const Path& runsFolder, std::map<std::string, Path>& filesById)
{
    if (const auto known = filesById.find(opened.run.id); known != filesById.end() && opened.storedAs.empty())
        return {analyse(readRunFile(known->second)), known->second};
    // The analysis comes before the copy, so that a run which fails it stays out of the workspace.
    const auto result = analyseUnderStoredName(opened.run);
    const auto file = copyInto(runsFolder, opened);
    filesById.emplace(opened.run.id, file);
    return {result, file};
}

} // namespace

Imported readPaths(const std::vector<Path>& paths)
{
    auto [runs, models, problems] = openSkippingFaults(paths, {});
    Imported imported{.models = std::move(models), .problems = std::move(problems), .sources = paths};
    for (auto& opened : runs) {
        imported.sources.push_back(opened.file);
        try {
            imported.results.push_back({analyseUnderStoredName(opened.run), opened.file});
        } catch (const std::exception& exception) {
            imported.problems.push_back(problemWithRun(exception, opened.file));
        }
    }
    return imported;
}

Imported importPaths(const std::vector<Path>& paths, const Path& runsFolder)
{
    auto [runs, models, problems] = openSkippingFaults(paths, {.runsFolder = runsFolder});
    Imported imported{.models = std::move(models), .problems = std::move(problems), .sources = paths};
    if (runs.empty())
        return imported;
    auto filesById = runFilesById(filesUnder(runsFolder));
    for (auto& opened : runs) {
        imported.sources.push_back(opened.file);
        try {
            imported.results.push_back(storeRun(opened, runsFolder, filesById));
        } catch (const std::exception& exception) {
            if (std::error_code error; !opened.storedAs.empty())
                std::filesystem::remove(opened.storedAs, error);
            imported.problems.push_back(problemWithRun(exception, opened.file));
        }
    }
    return imported;
}

} // namespace npuscope
