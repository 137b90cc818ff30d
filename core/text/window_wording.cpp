#include "core/text/window_wording.h"

#include "core/text/strings.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

struct FlagInWindow {
    const char* flag;
    /// Empty where the sentence says enough, or its button stands beside it.
    const char* place = "";
    /// What the setting is called, for those that a message may start with.
    const char* setting = "";
};

constexpr const char* inOptions = "under Options";
constexpr const char* inTraceDialog = "in the Trace dialog";

constexpr auto flagsInWindow = std::to_array<FlagInWindow>({{"--shape", inOptions, "The input shape"},
                                                            {"--dim", inOptions, "The dynamic size"},
                                                            {"--signature", inOptions, "The signature"},
                                                            {"--input", inOptions},
                                                            {"--cpu", inOptions},
                                                            {"--frame-at", inTraceDialog},
                                                            {"--gst-tracer"},
                                                            {"--layer-info"},
                                                            {"--events"},
                                                            {"--clock-hz"},
                                                            {"--stop-demo"},
                                                            {"--budget"},
                                                            {"--model"},
                                                            {"--replace-host-key"},
                                                            {"--accept-new-host-key"},

                                                            // Those of other programs.
                                                            {"--accelerator-config"},
                                                            {"--enable-debug-db"},
                                                            {"--verbose-cycle-estimate"},
                                                            {"--cycles"},
                                                            {"--list-devices"}});

const FlagInWindow* flagNamed(const QString& flag)
{
    const auto* found = std::ranges::find_if(
        flagsInWindow, [&](const FlagInWindow& entry) { return flag == QLatin1String(entry.flag); });
    return found == flagsInWindow.end() ? nullptr : found;
}

/// `reword` is given each match whose first group is a known flag.
template <typename Reword>
QString withFlagsReworded(const QString& text, const QRegularExpression& pattern, const Reword& reword)
{
    QString result;
    qsizetype copied = 0;
    for (const auto& match : pattern.globalMatch(text)) {
        if (const auto* entry = flagNamed(match.captured(1))) {
            result += text.mid(copied, match.capturedStart() - copied) + reword(*entry);
            copied = match.capturedEnd();
        }
    }
    return result + text.mid(copied);
}

} // namespace

std::string wordedForWindow(std::string_view message)
{
    if (!contains(message, "--") && !contains(message, "npuscope-cli"))
        return std::string(message);
    static const QRegularExpression inBrackets(QStringLiteral(R"( \((--[a-z-]+)[^()|]*\))"));
    static const QRegularExpression asSubject(
        QStringLiteral(R"((--(?:shape|dim|signature))(?= [^\n]{1,200}? has no effect))"));
    auto text = QString::fromUtf8(message.data(), std::ssize(message));
    text.replace(QStringLiteral("Run npuscope-cli fetch, or choose"), QStringLiteral("Choose"));
    text = withFlagsReworded(text, inBrackets, [](const FlagInWindow& entry) {
        return *entry.place == '\0' ? QString() : QStringLiteral(" (%1)").arg(QLatin1String(entry.place));
    });
    text =
        withFlagsReworded(text, asSubject, [](const FlagInWindow& entry) { return QString::fromUtf8(entry.setting); });
    return text.toStdString();
}

} // namespace npuscope
