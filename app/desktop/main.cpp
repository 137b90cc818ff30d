#include "core/text/strings.h"
#include "ui/application.h"
#include "ui/main_window.h"
#include "ui/preferences.h"
#include "ui/screenshots.h"

#include <QCommandLineParser>

#include <csignal>
#include <iostream>
#include <span>

namespace {

using namespace npuscope;

struct Request {
    Path workspace;
    std::vector<Path> paths;
    std::vector<Screenshot> screenshots;
    ThemeChoice theme = ThemeChoice::System;
};

/// Arguments are parsed as Latin-1, which keeps every byte of a file's name.
std::string bytesOf(const QString& argument)
{
    return argument.toLatin1().toStdString();
}

Screenshot parseScreenshot(const std::string& text)
{
    const auto mark = text.find('=');
    if (mark == std::string::npos)
        throw BadInput("usage", "--screenshot takes VIEW=FILE.png.", "See npuscope --help.");
    const auto name = text.substr(0, mark);
    const auto view = viewNamed(name);
    if (!view)
        throw BadInput("usage", "There is no view called \"" + name + "\".",
                       "Choose from " + joined(viewNames(), ", ") + ".");
    return {*view, text.substr(mark + 1)};
}

Request parseArguments(std::span<char*> words)
{
    QStringList arguments;
    for (const char* word : words)
        arguments.append(QString::fromLatin1(word));
    const QCommandLineOption workspace(QStringLiteral("workspace"), QStringLiteral("Open or create this workspace."),
                                       QStringLiteral("folder"));
    const QCommandLineOption example(QStringLiteral("example"), QStringLiteral("Open the example workspace."));
    const QCommandLineOption theme(QStringLiteral("theme"), QStringLiteral("light or dark."), QStringLiteral("theme"));
    const QCommandLineOption screenshot(
        QStringLiteral("screenshot"),
        QStringLiteral("Wait for pending work, save the window showing that view, and exit. Repeatable."),
        QStringLiteral("view=file.png"));
    QCommandLineParser parser;
    parser.setApplicationDescription(QStringLiteral("Shows where the time of an edge-AI board's frame goes."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOptions({workspace, example, theme, screenshot});
    parser.addPositionalArgument(QStringLiteral("path"),
                                 QStringLiteral("Models, runs, logs, folders of them, or a workspace."),
                                 QStringLiteral("[path...]"));
    const auto refuse = [](const QString& cause) { return BadInput("usage", bytesOf(cause), "See npuscope --help."); };
    if (!parser.parse(arguments))
        throw refuse(parser.errorText());
    parser.process(arguments);

    Request request{.workspace = parser.isSet(example) ? preferences::exampleWorkspace()
                                                       : Path(bytesOf(parser.value(workspace))),
                    .theme = preferences::theme()};
    for (const auto& argument : parser.positionalArguments()) {
        if (request.workspace.empty() && isWorkspace(bytesOf(argument)))
            request.workspace = bytesOf(argument);
        else
            request.paths.emplace_back(bytesOf(argument));
    }
    if (request.workspace.empty())
        request.workspace = preferences::workspace();
    for (const auto& value : parser.values(screenshot))
        request.screenshots.push_back(parseScreenshot(bytesOf(value)));
    if (parser.isSet(theme) && parser.value(theme) != u"light" && parser.value(theme) != u"dark")
        throw refuse(QStringLiteral("--theme must be light or dark."));
    if (parser.isSet(theme))
        request.theme = parser.value(theme) == u"dark" ? ThemeChoice::Dark : ThemeChoice::Light;
    return request;
}

/// Without a display Qt would abort. A screenshot and the help need none.
bool choosePlatform(int argc, char** argv)
{
    if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") || !qEnvironmentVariableIsEmpty("DISPLAY")
        || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        return true;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    return std::any_of(argv, argv + argc, [](std::string_view word) {
        return word.starts_with("--screenshot") || word == "--help" || word == "-h" || word == "--version";
    });
}

int runWindow(const Request& request)
{
    prepareTheme(request.theme);
    const bool isNew = !isWorkspace(request.workspace) && filesUnder(request.workspace / "runs").empty();
    MainWindow window(request.workspace);
    applyTheme(request.theme);
    // Nobody is there to choose a way in for a screenshot.
    if (!request.paths.empty())
        window.openPaths(request.paths);
    else if (isNew && !request.screenshots.empty())
        window.trySamples();
    window.show();
    if (request.screenshots.empty()) {
        preferences::setWorkspace(window.workbench().library().workspace().folder);
        return QApplication::exec();
    }
    takeScreenshots(window, request.screenshots);
    return 0;
}

} // namespace

int main(int argc, char** argv)
{
    if (!choosePlatform(argc, argv)) {
        std::cerr
            << "npuscope: There is no display to open the window on. npuscope-cli, in the same folder, needs none.\n";
        return 1;
    }
    const Application application(argc, argv);
    QApplication::setApplicationName(QStringLiteral("npuscope"));
    QApplication::setApplicationVersion(QStringLiteral(NPUSCOPE_VERSION));
    for (const int number : {SIGPIPE, SIGXFSZ})
        static_cast<void>(std::signal(number, SIG_IGN));
    try {
        return runWindow(parseArguments({argv, static_cast<std::size_t>(argc)}));
    } catch (const std::exception& failure) {
        std::cerr << "npuscope: " << failure.what() << '\n';
        return dynamic_cast<const BadInput*>(&failure) ? 2 : 1;
    }
}
