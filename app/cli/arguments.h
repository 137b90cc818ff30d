#pragma once

#include "core/events/failure.h"
#include "core/run/setting_limits.h"

#include <QCommandLineParser>

#include <optional>
#include <vector>

namespace npuscope::cli {

enum ExitStatus { done = 0, failed = 1, badInput = 2, gateFailed = 3 };

struct Option {
    /// "output" or "o,output".
    const char* names;
    /// Null for a flag.
    const char* valueName;
    const char* description;
};

/// One command's arguments. Every method throws BadInput for what it cannot accept.
class Arguments {
public:
    /// `words` hold one byte in each character, since a file name need not be UTF-8. Prints the help and exits when
    /// that is asked for.
    Arguments(const QStringList& words, const char* summary, const char* operands,
              const std::vector<std::vector<Option>>& optionGroups);

    bool has(const char* name) const;
    std::string text(const char* name, const std::string& fallback = {}) const;
    std::string required(const char* name) const;
    std::vector<std::string> texts(const char* name) const;
    /// The first choice is the default.
    std::string choice(const char* name, const std::vector<std::string>& choices) const;
    std::optional<double> number(const char* name, SettingRange range) const;
    int wholeNumber(const char* name, SettingRange range, int fallback) const;
    /// At least one, for a command that takes any and does not have them in brackets.
    const std::vector<std::string>& operands() const { return m_operands; }

    BadInput usageError(const std::string& cause) const;

private:
    QCommandLineParser m_parser;
    std::string m_command;
    std::vector<std::string> m_operands;
};

} // namespace npuscope::cli
