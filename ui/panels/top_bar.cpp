#include "ui/panels/top_bar.h"

#include "core/figures/captions.h"
#include "core/text/strings.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/short_label.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {
namespace {

using State = BoardConnection::State;

bool isHindered(const BoardConnection& connection)
{
    return connection.state() == State::Connected && !connection.probe().obstacles.empty();
}

QColor lightColourOf(const BoardConnection& connection)
{
    const auto& theme = currentTheme();
    if (isHindered(connection) || connection.state() == State::Connecting)
        return theme.warning;
    return connection.state() == State::Connected ? theme.good : theme.tint(theme.muted, 0.5);
}

std::string describeConnection(const BoardConnection& connection, const RunSettings& settings)
{
    if (connection.config().isEstimate())
        return settings.vela.usesRegor ? "No board needed · Regor core" : "No board needed · Python core";
    if (connection.state() == State::Connected)
        return printable(describeBoard(connection.probe().board, connection.probe().runtime));
    return connection.state() == State::Connecting ? "Connecting…" : "Not connected";
}

QString connectButtonLabel(Bench& bench)
{
    if (isHindered(bench.current()))
        return QStringLiteral("Needs attention…");
    if (bench.current().state() == State::Connected)
        return QStringLiteral("Details…");
    return bench.hasInterruptedWork() ? QStringLiteral("Reconnect") : QStringLiteral("Connect");
}

} // namespace

TopBar::TopBar(Library& library, Bench& bench)
    : m_library(library)
    , m_bench(bench)
    , m_boards(new QComboBox)
    , m_light(new QLabel)
    , m_state(new ShortLabel)
    , m_connect(styledButton("Connect", "flat"))
    , m_depth(new SegmentedControl({{"Quick", "Up to 50 runs, with the bus counters"},
                                    {"Full", "All the runs set under Options, and the MAC and stall counters too"}}))
    , m_run(styledButton("▶  Run", "primary", "Measure the ticked models (F5)"))
    , m_trace(styledButton("Trace…", nullptr, "Run your own application or a GStreamer pipeline on the board (Ctrl+T)"))
    , m_stop(styledButton("■  Stop", nullptr, "Stop, and keep what has arrived (Shift+F5)"))
    , m_export(menuButton("Export"))
{
    setObjectName(QStringLiteral("topBar"));
    m_boards->setObjectName(QStringLiteral("Board"));
    m_boards->setAccessibleName(m_boards->objectName());
    m_boards->setFixedWidth(180);
    m_light->setFixedSize(10, 10);
    m_state->setObjectName(QStringLiteral("Board state"));
    m_run->setObjectName(QStringLiteral("Run"));
    m_stop->setObjectName(QStringLiteral("Stop"));
    auto* options = styledButton("Options…", "flat", "How long, how fast and with what to measure");

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 7, 8, 7);
    layout->addWidget(m_boards);
    layout->addSpacing(6);
    layout->addWidget(m_light);
    layout->addWidget(m_state);
    layout->addWidget(m_connect);
    layout->addStretch(1);
    for (auto* widget : std::initializer_list<QWidget*>{m_depth, options, m_run, m_trace, m_stop})
        layout->addWidget(widget);
    layout->addSpacing(10);
    layout->addWidget(m_export);
    auto* present = styledButton("Present", nullptr, "Full screen, in large type (F11)");
    layout->addWidget(present);
    connect(present, &QPushButton::clicked, this, &TopBar::presentRequested);

    connect(m_boards, &QComboBox::activated, this, [this](int index) {
        if (index < m_boards->count() - 1) {
            m_bench.chooseBoard(m_boards->itemText(index).toStdString());
            return;
        }
        refreshBoardList();
        emit addBoardRequested();
    });
    connect(m_connect, &QPushButton::clicked, this, [this] {
        if (m_bench.current().state() == State::Connected)
            emit boardDetailsRequested();
        else
            m_bench.connectCurrent();
    });
    connect(m_depth, &SegmentedControl::chosen, this,
            [this](int index) { m_library.edit([&](Workspace& workspace) { workspace.thorough = index == 1; }); });
    connect(options, &QPushButton::clicked, this, &TopBar::runOptionsRequested);
    connect(m_run, &QPushButton::clicked, &bench, &Bench::measureTicked);
    connect(m_trace, &QPushButton::clicked, this, &TopBar::traceRequested);
    connect(m_stop, &QPushButton::clicked, &bench, &Bench::stop);
    connect(&bench, &Bench::changed, this, &TopBar::refresh);
    connect(&library, &Library::changed, this, &TopBar::refresh);
    refresh();
}

QMenu* TopBar::exportMenu() const
{
    return m_export->menu();
}

void TopBar::refreshBoardList()
{
    QStringList names;
    for (const auto& board : m_bench.boards())
        names.append(toQt(board.displayName()));
    names.append(QStringLiteral("Add a board…"));
    if (m_boards->property("names").toStringList() != names) {
        m_boards->setProperty("names", names);
        m_boards->clear();
        m_boards->addItems(names);
        m_boards->insertSeparator(m_boards->count() - 1);
    }
    m_boards->setCurrentText(toQt(m_library.workspace().currentBoard));
}

void TopBar::refresh()
{
    refreshBoardList();
    const auto& connection = m_bench.current();
    const bool isEstimate = connection.config().isEstimate();
    if (const auto sheet = QStringLiteral("background: %1; border-radius: 5px").arg(lightColourOf(connection).name());
        sheet != m_light->styleSheet())
        m_light->setStyleSheet(sheet);
    m_state->setText(toQt(describeConnection(connection, m_library.workspace().settings)));
    m_run->setText(isEstimate ? QStringLiteral("▶  Estimate") : QStringLiteral("▶  Run"));
    m_depth->setVisible(!isEstimate);
    m_trace->setVisible(!isEstimate);
    m_connect->setText(connectButtonLabel(m_bench));
    m_connect->setVisible(connection.state() != State::Connecting && !isEstimate);
    m_depth->setCurrent(m_library.workspace().thorough ? 1 : 0);
    m_run->setEnabled(!connection.isBusy() || m_bench.isWatching());
    m_stop->setEnabled(m_bench.isBusy());
}

} // namespace npuscope
