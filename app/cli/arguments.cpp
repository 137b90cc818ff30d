#include "app/cli/arguments.h"

#include "core/text/strings.h"

#include <QCoreApplication>

#include <fmt/format.h>

#include <cmath>

namespace npuscope::cli {
namespace {

std::string bytesOf(const QString& word)
{
    return word.toLatin1().toStdString();
}

} // namespace

Arguments::Arguments(const QStringList& words, const char* summary, const char* operands,
                     const std::vector<std::vector<Option>>& optionGroups)
    : m_command(words.at(0).toStdString())
{
    m_parser.setApplicationDescription(QString::fromUtf8(summary));
    m_parser.addOption({{QStringLiteral("h"), QStringLiteral("help")}, QStringLiteral("Show this help.")});
    for (const auto& group : optionGroups) {
        for (const auto& option : group)
            m_parser.addOption({QString::fromUtf8(option.names).split(u','), QString::fromUtf8(option.description),
                                QString::fromUtf8(option.valueName)});
    }
    if (!m_parser.parse(words))
        throw usageError(bytesOf(m_parser.errorText()));
    if (has("help")) {
        const auto help = m_parser.helpText().toStdString();
        fmt::print("Usage: npuscope-cli {} [options] {}\n{}", m_command, operands, after(help, "\n").value_or(""));
        std::exit(done);
    }
    for (const auto& operand : m_parser.positionalArguments())
        m_operands.push_back(bytesOf(operand));
    if (m_operands.empty() != (*operands == '\0') && *operands != '[')
        throw usageError(m_operands.empty() ? fmt::format("{} needs {}", m_command, operands)
                                            : fmt::format("{} does not take \"{}\".", m_command, m_operands[0]));
}

BadInput Arguments::usageError(const std::string& cause) const
{
    return {"usage", cause, fmt::format("See npuscope-cli {} --help.", m_command)};
}

bool Arguments::has(const char* name) const
{
    return m_parser.isSet(QString::fromUtf8(name));
}

std::string Arguments::text(const char* name, const std::string& fallback) const
{
    return has(name) ? bytesOf(m_parser.value(QString::fromUtf8(name))) : fallback;
}

std::string Arguments::required(const char* name) const
{
    if (text(name).empty())
        throw usageError(fmt::format("{} needs --{}.", m_command, name));
    return text(name);
}

std::vector<std::string> Arguments::texts(const char* name) const
{
    std::vector<std::string> values;
    for (const auto& value : m_parser.values(QString::fromUtf8(name)))
        values.push_back(bytesOf(value));
    return values;
}

std::string Arguments::choice(const char* name, const std::vector<std::string>& choices) const
{
    auto value = text(name, choices.front());
    if (std::ranges::count(choices, value) == 0)
        throw usageError(fmt::format("--{} must be one of {}, not \"{}\".", name, joined(choices, ", "), value));
    return value;
}

std::optional<double> Arguments::number(const char* name, SettingRange range) const
{
    if (!has(name))
        return std::nullopt;
    const auto value = parseNumber(text(name));
    if (!value || *value < range.least || *value > range.most)
        throw usageError(
            fmt::format("--{} must be a number from {} to {}, not \"{}\".", name, range.least, range.most, text(name)));
    return value;
}

int Arguments::wholeNumber(const char* name, SettingRange range, int fallback) const
{
    const double value = number(name, range).value_or(fallback);
    if (value != std::floor(value))
        throw usageError(fmt::format("--{} must be a whole number, not \"{}\".", name, text(name)));
    return static_cast<int>(value);
}

} // namespace npuscope::cli
