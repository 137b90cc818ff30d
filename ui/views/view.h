#pragma once

#include "ui/state/library.h"

#include <QWidget>

namespace npuscope {

/// A page of the window. It redraws from the library when that changes, but only while it can be seen.
class View : public QWidget {
public:
    /// The object's name is the view's name, with a capital.
    View(ViewKind kind, Library& library);

    ViewKind kind() const { return m_kind; }

protected:
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;
    Library& library() const { return m_library; }
    /// Empty without a selected result.
    std::string selectedRunId() const;

private:
    /// A view that fails must not keep the panels after it from following the library.
    void refreshOrComplain();

    ViewKind m_kind;
    Library& m_library;
};

} // namespace npuscope
