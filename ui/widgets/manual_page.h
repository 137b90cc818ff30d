#pragma once

#include <QTextBrowser>

namespace npuscope {

/// One page of the manual, which the program carries. Pages have the names that they have in the source tree, such as
/// "docs/window.md", and may be followed by "#" and a heading's anchor.
class ManualPage : public QTextBrowser {
    Q_OBJECT

public:
    ManualPage();

    /// The README first, and then the pages in the order in which it links to them.
    static QStringList pages();
    static QString titleOf(const QString& page);

    /// False when there is no such page or heading.
    bool open(const QString& place);
    void goBack();
    bool canGoBack() const { return !m_earlier.empty(); }
    const QString& page() const { return m_page; }
    /// Where a link on this page leads; empty for a link to the web.
    QString placeOf(const QUrl& link) const;

signals:
    void turned();

protected:
    void changeEvent(QEvent* event) override;
    QVariant loadResource(int type, const QUrl& name) override;

private:
    struct Visit {
        QString page;
        int scrolled = 0;
    };

    void load(const QString& page);

    QString m_page;
    std::vector<Visit> m_earlier;
};

} // namespace npuscope
