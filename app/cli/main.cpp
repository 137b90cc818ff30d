#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/text/strings.h"

#include <QApplication>
#include <QLoggingCategory>

#include <csignal>
#include <iostream>
#include <map>

namespace {

constexpr const char* usage = R"(Usage: npuscope-cli COMMAND [options]

  probe     --board B                           what a board is, and what stands in the way
  run       --board B MODEL... --out DIR        measure models
  trace     --board B --out DIR -- COMMAND...   an application's frames; or --gst PIPELINE
  watch     --board B --out DIR                 load, DDR bandwidth, temperatures and clocks
  estimate  MODEL... --target imx93 --out DIR   Vela's estimate, without a board
  tune      MODEL... --out DIR                  try changes to a model, and price them
  report    PATH... --format F                  results as text, tables, a trace or a deck
  chart     PATH... --kind K -o FILE            a chart for a slide: .png, .svg or .pdf
  compare   A B                                 faster, slower or no clear change
  note      RUN --lever TEXT --accuracy N       what was tried in a run
  fetch                                         download Vela and the runtimes for this computer

B is local, user@host[:port] or an alias from ~/.ssh/config.
npuscope-cli COMMAND --help lists a command's options.
)";

/// Only charts and decks need fonts and widgets, and they must not need a display.
std::unique_ptr<QCoreApplication> makeApplication(const std::string& command, const QStringList& words, int& argc,
                                                  char** argv)
{
    if (command != "chart" && std::none_of(words.begin(), words.end(), [](const QString& word) {
            return word.endsWith(u"pptx") || word.endsWith(u"pdf");
        }))
        return std::make_unique<QCoreApplication>(argc, argv);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    // Qt warns about a missing desktop session, which is no concern here.
    QLoggingCategory::setFilterRules(QStringLiteral("default.warning=false"));
    return std::make_unique<QApplication>(argc, argv);
}

} // namespace

int main(int argc, char** argv)
{
    using namespace npuscope;
    using namespace npuscope::cli;
    const std::map<std::string, int (*)(const QStringList&)> commands{
        {"probe", probeCommand},       {"run", runCommand},       {"watch", watchCommand}, {"trace", traceCommand},
        {"estimate", estimateCommand}, {"report", reportCommand}, {"chart", chartCommand}, {"compare", compareCommand},
        {"note", noteCommand},         {"fetch", fetchCommand},   {"tune", tuneCommand}};

    const std::string name = argc > 1 ? argv[1] : "";
    if (name == "--version" || name == "--help" || name == "-h" || name == "help") {
        std::cout << (name == "--version" ? "npuscope " NPUSCOPE_VERSION "\n" : usage);
        return done;
    }
    const auto command = commands.find(name);
    if (command == commands.end()) {
        std::cerr << (name.empty() ? "" : "npuscope: There is no command \"" + printable(name) + "\".\n\n") << usage;
        return badInput;
    }

    // Qt is shown no arguments, so that it takes none of ours for its own. Latin-1 carries any bytes unchanged.
    QStringList words;
    for (int index = 1; index < argc; ++index)
        words.append(QString::fromLatin1(argv[index]));
    int programNameOnly = 1;
    // The output is the same in every locale; this also spares a warning where the user's own is not UTF-8.
    qputenv("LC_ALL", "C.UTF-8");
    const auto application = makeApplication(name, words, programNameOnly, argv);
    for (const int number : {SIGPIPE, SIGXFSZ})
        static_cast<void>(std::signal(number, SIG_IGN));
    try {
        return command->second(words);
    } catch (const BadInput& failure) {
        complain(failure.what());
        return badInput;
    } catch (const std::exception& failure) {
        complain(failure.what());
        return failed;
    }
}
