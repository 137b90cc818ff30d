#include "ui/dialogs/help_dialog.h"

#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"

#include <QLabel>

namespace npuscope {

void showHelp(QWidget* parent)
{
    auto* dialog = new FormDialog(parent, "npuscope " NPUSCOPE_VERSION);
    for (const auto& [where, keys] :
         {std::pair{"Places and pages", "Ctrl+1 to Ctrl+5; Ctrl+PageUp and Ctrl+PageDown"},
          {"Folding panes", "F6 the list, F7 the upper pane, F8 the lower, F9 the details"},
          {"Model list", "Arrows walk, Space ticks, Enter measures, F2 renames, Delete removes"},
          {"Flame chart", "W and S zoom, A and D pan, F fits, 0 shows all, Ctrl+F searches"},
          {"Frames", "The wheel zooms, a click or the arrows pick a frame, 0 shows all"},
          {"Charts and tables", "A right click exports; Ctrl+C copies a table"},
          {"Presenting", "Arrows change view and model, Enter measures, R replays, Esc leaves"}})
        dialog->addField(where, plainLabel(toQt(keys)));
    dialog->addParagraph("Hatching and italics mark what was not measured, and * an assumed clock. This program links "
                         "Qt Charts (GPL-3.0), and Qt and libssh (LGPL).",
                         "muted");
    dialog->addButton("Close", QDialogButtonBox::RejectRole);
    dialog->open();
}

} // namespace npuscope
