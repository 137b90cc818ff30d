#include "remote/jobs/source_lines.h"

#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/application/functions.h"
#include "core/session/analyse.h"
#include "core/text/strings.h"

#include <QString>

namespace npuscope {
namespace {

std::string readSourceFile(AgentClient& agent, const std::string& file)
{
    try {
        // The trace may have been stopped, and the lines are wanted all the same.
        return agent.download(file, {}).first;
    } catch (const ConnectionLost&) {
        throw;
    } catch (const Failure&) {
        return {};
    }
}

std::string tidiedLine(const std::string& line)
{
    constexpr qsizetype longestLine = 200;
    return printable(
        QString::fromStdString(line).replace(u'\t', QStringLiteral("    ")).left(longestLine).toStdString());
}

} // namespace

SourceLines fetchShownLines(const Run& run, AgentClient& agent, const PasswordMask& passwords)
{
    if (run.stacks.repeats.empty())
        return {};
    const auto result = analyse(run);
    if (!result->application)
        return {};
    SourceLines source;
    for (const auto& [file, numbers] : shownLines(meanFrame(result))) {
        const auto text = plainText(readSourceFile(agent, file));
        const auto all = lines(text);
        for (const auto number : numbers) {
            if (number >= 1 && number <= all.size())
                source[{file, number}] = tidiedLine(passwords.maskOutput(all[number - 1]));
        }
    }
    return source;
}

} // namespace npuscope
